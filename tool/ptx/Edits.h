#ifndef NVPTX_OPT_TOOL_PTX_EDITS_H
#define NVPTX_OPT_TOOL_PTX_EDITS_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace nvptxopt::ptx {

/// Replacements of pieces of a text. The rest stays as it is, byte for byte.
class Edits {
public:
  explicit Edits(llvm::StringRef Text) : Text(Text) {}

  /// `Piece` is a non-empty part of the text that overlaps no earlier one.
  void replace(llvm::StringRef Piece, llvm::StringRef With);
  void erase(llvm::StringRef Piece) { replace(Piece, ""); }

  bool empty() const { return Replacements.empty(); }
  std::string apply();

private:
  llvm::StringRef Text;
  std::vector<std::pair<llvm::StringRef, std::string>> Replacements;
};

} // namespace nvptxopt::ptx

#endif
