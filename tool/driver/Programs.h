#ifndef NVPTX_OPT_TOOL_DRIVER_PROGRAMS_H
#define NVPTX_OPT_TOOL_DRIVER_PROGRAMS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <optional>
#include <string>

namespace nvptxopt {

/// How a program ended.
struct Ending {
  /// Its exit status; negative if it did not start, or a signal ended it.
  int Status = 0;
  /// The reason for a negative status.
  std::string Failure;
};

/// A temporary folder, and the programs that work in it. No shell is involved.
class Workspace {
public:
  static llvm::Expected<std::unique_ptr<Workspace>> create();
  Workspace(const Workspace &) = delete;
  ~Workspace();

  std::string path(const llvm::Twine &Name) const;
  llvm::Error write(const llvm::Twine &Name, llvm::StringRef Content) const;
  /// Empty if there is no such file.
  std::string read(const llvm::Twine &Name) const;

  /// Runs `Command`, whose first word is a path, with our standard streams.
  Ending run(llvm::ArrayRef<std::string> Command) const;
  /// The same with no input, and with this folder as its TMPDIR. All that it
  /// prints goes to `Printed`.
  Ending capture(llvm::ArrayRef<std::string> Command,
                 std::string &Printed) const;

private:
  Workspace();

  std::string Folder;
};

/// For the handler of a signal that ends the process. Passes the signal on to
/// the running programs, and lets it end the process as soon as no workspace is
/// left, which may be at once.
void endAfterCleanup(int Signal);

} // namespace nvptxopt

#endif
