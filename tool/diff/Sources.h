#ifndef NVPTX_OPT_TOOL_DIFF_SOURCES_H
#define NVPTX_OPT_TOOL_DIFF_SOURCES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace nvptxopt::diff {

/// A file that debug info names.
struct SourceFile {
  std::string Directory, Name;
  /// In hexadecimal, or empty if the frontend recorded none.
  std::string Md5;
  auto operator<=>(const SourceFile &) const = default;
};

/// --diff-sources. Pages get shared and IR can name any file, so this is the
/// only way for a file's text to reach the page.
class SourceFolders {
public:
  /// Fails if one of them is not a folder.
  static llvm::Expected<SourceFolders> open(llvm::ArrayRef<std::string> Paths);

  /// The file's text, or an error that tells the reader why there is none.
  llvm::Expected<std::string> read(const SourceFile &File) const;

private:
  /// The real path, if it exists and lies in one of the folders.
  std::optional<std::string> admit(const llvm::Twine &Path) const;
  std::optional<std::string> find(const SourceFile &File) const;

  /// Without links or dots, and each ends in a slash.
  std::vector<std::string> Folders;
};

} // namespace nvptxopt::diff

#endif
