#ifndef NVPTX_OPT_PASSES_LINK_READER_OLDCONSTANTS_H
#define NVPTX_OPT_PASSES_LINK_READER_OLDCONSTANTS_H

// LLVM has dropped most kinds of constant expression since version 14. Its
// bitcode reader turns them into instructions; its parser refuses them.

#include "llvm/ADT/StringRef.h"

namespace nvptxopt {

/// Whether a parenthesis after this text opens such an expression.
bool precedesOldConstant(llvm::StringRef Text);

/// Turns those within functions into instructions. Lines keep their numbers.
std::string expandOldConstants(llvm::StringRef Text);

} // namespace nvptxopt

#endif
