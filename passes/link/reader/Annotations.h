#ifndef NVPTX_OPT_PASSES_LINK_READER_ANNOTATIONS_H
#define NVPTX_OPT_PASSES_LINK_READER_ANNOTATIONS_H

#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

/// LLVM's parser crashes on malformed annotations, so it gets them by this
/// name.
constexpr llvm::StringLiteral HiddenAnnotationList = "nvvm.Annotations";

/// Gives hidden annotations their name back.
void revealAnnotations(llvm::Module &M);

/// Checks all that LLVM's upgrade and the back end take for granted.
llvm::Error checkAnnotations(const llvm::Module &M);

} // namespace nvptxopt

#endif
