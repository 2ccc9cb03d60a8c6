#ifndef NVPTX_OPT_TOOL_SUPPORT_PRINTABLE_H
#define NVPTX_OPT_TOOL_SUPPORT_PRINTABLE_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"

namespace nvptxopt {

/// Names come from the input, and must not steer the terminal or end the line.
inline std::string printable(const llvm::Twine &Text) {
  std::string Result;
  for (unsigned char C : Text.str())
    if (C < ' ' || C == 0x7f)
      Result += "\\" + llvm::utohexstr(C, /*LowerCase=*/false, /*Width=*/2);
    else
      Result += char(C);
  return Result;
}

} // namespace nvptxopt

#endif
