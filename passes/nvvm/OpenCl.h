#ifndef NVPTX_OPT_PASSES_NVVM_OPENCL_H
#define NVPTX_OPT_PASSES_NVVM_OPENCL_H

#include "llvm/IR/Module.h"

namespace nvptxopt {

/// Whether the module comes from OpenCL, under either triple.
inline bool isOpenCl(const llvm::Module &M) {
  return M.getTargetTriple().getOS() == llvm::Triple::NVCL ||
         M.getNamedMetadata("opencl.ocl.version");
}

} // namespace nvptxopt

#endif
