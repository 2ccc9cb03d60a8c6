#include "tool/ptx/Edits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace nvptxopt::ptx {

void Edits::replace(StringRef Piece, StringRef With) {
  assert(Piece.begin() >= Text.begin() && Piece.end() <= Text.end() &&
         "the piece is not of this text");
  Replacements.emplace_back(Piece, With);
}

std::string Edits::apply() {
  llvm::sort(Replacements, [](const auto &Left, const auto &Right) {
    return Left.first.begin() < Right.first.begin();
  });
  std::string Result;
  Result.reserve(Text.size());
  const char *Copied = Text.begin();
  for (const auto &[Piece, With] : Replacements) {
    assert(Copied <= Piece.begin() && "two edits overlap");
    Result.append(Copied, Piece.begin()).append(With);
    Copied = Piece.end();
  }
  Result.append(Copied, Text.end());
  return Result;
}

} // namespace nvptxopt::ptx
