#ifndef NVPTX_OPT_PASSES_FRONTEND_DIALECT_NUMBACALLS_H
#define NVPTX_OPT_PASSES_FRONTEND_DIALECT_NUMBACALLS_H

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

/// Numba declares libdevice's void functions, such as __nv_sincos, as returning
/// a pointer, and libNVVM accepts that. This gives the calls their true type,
/// unless they use the result.
bool dropLibdevicePointerResults(llvm::Module &M);

} // namespace nvptxopt

#endif
