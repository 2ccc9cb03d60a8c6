#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_ANNOTATIONCACHE_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_ANNOTATIONCACHE_H

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

/// The back end remembers annotations by the addresses of a module and its
/// variables, and forgets them only after writing PTX. So a run of
/// `generic-to-nvvm` that ends in IR can hide a later module's texture.
void forgetCachedAnnotations(const llvm::Module &M);

} // namespace nvptxopt

#endif
