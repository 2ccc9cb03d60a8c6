#ifndef NVPTX_OPT_PASSES_NVVM_KERNELS_H
#define NVPTX_OPT_PASSES_NVVM_KERNELS_H

#include "llvm/IR/Module.h"

namespace nvptxopt {

/// Kernels may take more only from sm_70 and PTX 8.1 on.
constexpr uint64_t SmallParameterBytes = 4352;

/// ptxas's limit for the parameters and the result of a device function.
constexpr llvm::Align MaxParameterAlignment = llvm::Align::Constant<128>();

inline bool isKernel(const llvm::Function &F) {
  return F.getCallingConv() == llvm::CallingConv::PTX_Kernel;
}

/// The kernels that the module defines, as a list that survives editing it.
inline llvm::SmallVector<llvm::Function *> kernelsOf(llvm::Module &M) {
  llvm::SmallVector<llvm::Function *> Kernels;
  for (llvm::Function &F : M)
    if (isKernel(F) && !F.isDeclaration())
      Kernels.push_back(&F);
  return Kernels;
}

inline bool isGridConstant(const llvm::Argument &Param) {
  return Param.getParent()->getAttributes().hasParamAttr(Param.getArgNo(),
                                                         "nvvm.grid_constant");
}

/// The back end takes every driver interface but OpenCL's for CUDA.
inline bool usesCudaInterface(const llvm::Module &M) {
  return M.getTargetTriple().getOS() != llvm::Triple::NVCL;
}

} // namespace nvptxopt

#endif
