#ifndef NVPTX_OPT_PASSES_UTILS_DEBUGUNITS_H
#define NVPTX_OPT_PASSES_UTILS_DEBUGUNITS_H

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

namespace nvptxopt {

/// Whether the unit has more than line information.
inline bool describesVariables(const llvm::DICompileUnit *Unit) {
  return Unit && Unit->getEmissionKind() == llvm::DICompileUnit::FullDebug;
}

inline bool hasFullDebugInfo(const llvm::Function &F) {
  return F.getSubprogram() && describesVariables(F.getSubprogram()->getUnit());
}

inline llvm::DISubroutineType *
typeOfUnknownFunction(llvm::LLVMContext &Context) {
  return llvm::DISubroutineType::get(Context, llvm::DINode::FlagZero, 0,
                                     llvm::MDTuple::get(Context, {}));
}

} // namespace nvptxopt

#endif
