#ifndef NVPTX_OPT_TOOL_DIFF_LINECOUNTER_H
#define NVPTX_OPT_TOOL_DIFF_LINECOUNTER_H

#include "llvm/ADT/StringRef.h"

namespace nvptxopt::diff {

/// Numbers the lines of a text while walking through it once.
class LineCounter {
public:
  explicit LineCounter(llvm::StringRef Text) : At(Text.begin()) {}

  /// The first and last line of a part of the text, counted from 1. It must not
  /// begin before the part that was last asked for.
  std::pair<unsigned, unsigned> linesOf(llvm::StringRef Part) {
    assert(Part.begin() >= At && "parts must come in order");
    Line += llvm::StringRef(At, Part.begin() - At).count('\n');
    At = Part.begin();
    return {Line, Line + Part.count('\n')};
  }

private:
  const char *At;
  unsigned Line = 1;
};

} // namespace nvptxopt::diff

#endif
