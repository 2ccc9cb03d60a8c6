#ifndef NVPTX_OPT_PASSES_LINK_READER_TEXTSCAN_H
#define NVPTX_OPT_PASSES_LINK_READER_TEXTSCAN_H

#include "llvm/Support/Error.h"

namespace nvptxopt {

/// One pass over textual IR ahead of LLVM's parser. It refuses nesting that the
/// parser would not survive, respells what only older parsers read, and hides
/// what the parser would upgrade badly. Returns the edited text, in which every
/// line keeps its number, or an empty string if there is nothing to edit.
/// `Text` ends in a NUL.
llvm::Expected<std::string> prepareText(llvm::StringRef Text,
                                        llvm::StringRef FileName);

} // namespace nvptxopt

#endif
