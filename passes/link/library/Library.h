#ifndef NVPTX_OPT_PASSES_LINK_LIBRARY_LIBRARY_H
#define NVPTX_OPT_PASSES_LINK_LIBRARY_LIBRARY_H

#include "passes/link/reader/Reader.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace llvm {
class IRMover;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

/// One module of library code: a file, or a member of an archive. Only the
/// bodies that are asked for are read.
class Library {
public:
  enum Kind {
    /// A file of --link is any frontend's output, with state and debug info.
    User,
    /// This is libclc or our own part of OpenCL's library.
    OpenCl,
    /// This is libdevice or the built-in run time.
    Support,
  };

  /// `Ordinal` tells this library's private variables from those of others.
  Library(Source Content, Kind Origin, unsigned Ordinal)
      : Content(std::move(Content)), Origin(Origin), Ordinal(Ordinal) {}

  llvm::StringRef name() const { return Content.Bytes->getBufferIdentifier(); }

  /// Moves in those of `Wanted` that the library defines, with all that they
  /// use, and returns whether there were any. They keep their linkage, so that
  /// later requests share them.
  llvm::Expected<bool> supply(llvm::IRMover &Into,
                              llvm::ArrayRef<std::string> Wanted,
                              const PassOptions &Options);

private:
  llvm::Error guarded(const PassOptions &Options,
                      llvm::function_ref<llvm::Error()> Read) const;
  llvm::Error open(const llvm::Module &Program);
  bool claimConstructors(llvm::Module &Program) const;
  llvm::Error readUserCode(const llvm::Module &Program,
                           llvm::ArrayRef<std::string> Names);
  llvm::Error linkUserCode(llvm::IRMover &Into, std::vector<std::string> Names,
                           const PassOptions &Options);
  llvm::Error linkSystemCode(llvm::IRMover &Into,
                             llvm::ArrayRef<std::string> Names);

  Source Content;
  Kind Origin;
  unsigned Ordinal;
  /// Linking uses a module up, so it is opened again for a later request.
  Input Opened;
  llvm::StringSet<> Asked;
  bool WasLinked = false;
};

} // namespace nvptxopt

#endif
