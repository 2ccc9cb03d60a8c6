#ifndef NVPTX_OPT_PASSES_ANALYSIS_OFFSETRANGES_H
#define NVPTX_OPT_PASSES_ANALYSIS_OFFSETRANGES_H

#include "passes/analysis/ByteRange.h"
#include "passes/support/PassContext.h"

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class DataLayout;
class GetElementPtrInst;
class Instruction;
class Type;
} // namespace llvm

namespace nvptxopt {

/// The offsets of `Step`, if its pointer has those in `Before`. Without
/// `Analyses`, any run-time index may have any value.
ByteRange offsetsAfter(llvm::GetElementPtrInst &Step, ByteRange Before,
                       PassContext::FunctionAnalyses *Analyses);

/// The offsets from `Object` that a phi of pointers into it may have.
ByteRange offsetsOfPhi(llvm::Instruction &Phi, llvm::Value &Object,
                       PassContext::FunctionAnalyses &Analyses);

/// Frees what those two have cached about `F`, which is some 90 KB even for a
/// short function.
void forgetOffsets(llvm::Function &F, PassContext::FunctionAnalyses &Analyses);

/// Where the member that extractvalue names by `Path` lies in memory.
int64_t offsetOfMember(llvm::Type *Aggregate, llvm::ArrayRef<unsigned> Path,
                       const llvm::DataLayout &Layout);

} // namespace nvptxopt

#endif
