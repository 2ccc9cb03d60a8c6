#include "passes/frontend/dialect/Producer.h"
#include "passes/nvvm/CudaAtomics.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

Producer producerOf(const Module &M) {
  if (hasExactAtomics(M))
    return Producer::Other;
  bool ByClang = M.getModuleFlag("wchar_size"), ByOthers = false;
  bool HasLibdevice = false;
  if (const NamedMDNode *Idents = M.getNamedMetadata("llvm.ident"))
    for (const MDNode *Ident : Idents->operands()) {
      StringRef Name = cast<MDString>(Ident->getOperand(0))->getString();
      // Linking libdevice brings that old clang's name into any module.
      bool IsLibdevice = Name.starts_with("clang version 3.8");
      HasLibdevice |= IsLibdevice;
      ByClang |= Name.contains("clang") && !IsLibdevice;
      ByOthers |= !Name.contains("clang") && !Name.contains_insensitive("nvvm");
    }
  if (ByOthers || M.getModuleFlag("openmp") ||
      M.getNamedMetadata("opencl.ocl.version"))
    return Producer::Other;
  if (ByClang)
    return M.getModuleFlag("nvvm-reflect-ftz") ? Producer::ClangCuda
                                               : Producer::Other;
  // libdevice has this mark too.
  return M.getNamedMetadata("nvvmir.version") && !HasLibdevice
             ? Producer::Nvvm
             : Producer::Other;
}

} // namespace nvptxopt
