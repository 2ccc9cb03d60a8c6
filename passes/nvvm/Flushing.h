#ifndef NVPTX_OPT_PASSES_NVVM_FLUSHING_H
#define NVPTX_OPT_PASSES_NVVM_FLUSHING_H

#include "llvm/ADT/APFloat.h"
#include "llvm/IR/Function.h"

namespace nvptxopt {

/// Whether the function flushes denormal results of this type to a zero of the
/// same sign. For floats, that is what makes the back end print `.ftz`.
inline bool
flushesResults(const llvm::Function &F,
               const llvm::fltSemantics &Type = llvm::APFloat::IEEEsingle()) {
  return F.getDenormalMode(Type).Output == llvm::DenormalMode::PreserveSign;
}

} // namespace nvptxopt

#endif
