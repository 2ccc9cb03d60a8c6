#ifndef NVPTX_OPT_PASSES_NVVM_FLUSHINGATOMICS_H
#define NVPTX_OPT_PASSES_NVVM_FLUSHINGATOMICS_H

#include "passes/nvvm/Marks.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/MemoryModelRelaxationAnnotations.h"

namespace nvptxopt {

/// Whether the addition is defined to be atom.add.f32, as CUDA's atomicAdd is.
inline bool mayFlushDenormals(const llvm::Instruction &Atomic) {
  return llvm::MMRAMetadata(Atomic).hasTag(mark::Denormals, "flush");
}

/// Says so, if the atomic is an addition of floats.
inline void allowFlushingDenormals(llvm::Instruction &Atomic) {
  if (!llvm::isa<llvm::AtomicRMWInst>(Atomic) || !Atomic.getType()->isFloatTy())
    return;
  llvm::MMRAMetadata Present(Atomic);
  llvm::SmallVector<llvm::MMRAMetadata::TagT> Tags(Present.begin(),
                                                   Present.end());
  if (!Present.hasTagWithPrefix(mark::Denormals))
    Tags.emplace_back(mark::Denormals, "flush");
  llvm::sort(Tags);
  Atomic.setMetadata(llvm::LLVMContext::MD_mmra,
                     llvm::MMRAMetadata::getMD(Atomic.getContext(), Tags));
}

} // namespace nvptxopt

#endif
