// Kernels and their bounds as entries of !nvvm.annotations, the form that older
// versions of LLVM and libNVVM read.

#ifndef NVPTX_OPT_PASSES_FRONTEND_ANNOTATIONS_LEGACYFORM_H
#define NVPTX_OPT_PASSES_FRONTEND_ANNOTATIONS_LEGACYFORM_H

#include "passes/support/PassContext.h"

namespace nvptxopt {

/// Turns such entries into conventions and attributes, makes the rest name
/// their symbols directly, and reports and removes malformed ones.
void readLegacyForm(llvm::Module &M, PassContext &Context);

/// Adds such entries, and keeps the conventions and attributes.
void writeLegacyForm(llvm::Module &M);

} // namespace nvptxopt

#endif
