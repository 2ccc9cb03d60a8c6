// The jobs of normalize-abi, a file each. Those that edit return whether they
// changed anything.

#ifndef NVPTX_OPT_PASSES_ABI_JOBS_H
#define NVPTX_OPT_PASSES_ABI_JOBS_H

#include "passes/support/PassContext.h"

#include "llvm/Support/Alignment.h"

namespace llvm {
class CallBase;
} // namespace llvm

namespace nvptxopt {

/// The run after the optimiser repairs what that made, and does not repeat what
/// the first run said about the input.
inline bool reportsProblems(const PassContext &Context) {
  return Context.parameter() != "late";
}

/// What hides the types of fields from the optimiser waits for the late run.
inline bool optimizerFollows(const PassContext &Context) {
  return Context.options().Optimize && Context.parameter() != "late";
}

/// ptxas's limit for the parameters and the result of a device function.
constexpr llvm::Align MaxParameterAlignment = llvm::Align::Constant<128>();

bool resolveAliases(llvm::Module &M, PassContext &Context);
bool inlineOpenClBodies(llvm::Module &M, PassContext &Context);
bool redirectKernelCalls(llvm::Module &M, PassContext &Context);

bool makeSlotsGeneric(llvm::Function &F, PassContext &Context);
bool makeByvalGeneric(llvm::Function *&F, PassContext &Context);
bool makeByvalGeneric(llvm::CallBase *&Call, PassContext &Context);

bool lowerVaLists(llvm::Function &F, PassContext &Context);
bool spillWideVariadics(llvm::CallBase &Call, PassContext &Context);
void checkForwardedVariadics(const llvm::CallBase &Call, PassContext &Context);

bool legalizeEmptyParameters(llvm::Function *&F, PassContext &Context);
bool legalizeEmptyArguments(llvm::CallBase *&Call);

bool widenOddParameters(llvm::Function *&F, PassContext &Context);
bool widenOddArguments(llvm::CallBase *&Call);

bool limitParameterAlignment(llvm::Function &F, PassContext &Context);
bool limitArgumentAlignment(llvm::CallBase &Call);

bool keepPadding(llvm::CallBase &Call, PassContext &Context);

bool passShortByvalAsValue(llvm::Function *&F, PassContext &Context);
bool passShortByvalAsValue(llvm::CallBase *&Call, PassContext &Context);

/// Whether the result (0) or a parameter (from 1) is a small integer with
/// neither `signext` nor `zeroext`.
bool lacksExtension(const llvm::Function &F, unsigned Index);
bool extendSmallIntegers(llvm::Function &F, PassContext &Context);
bool extendIndirectBooleans(llvm::CallBase &Call);

/// Kernels that return a value, and what other compilers would pass
/// differently.
void checkInterface(const llvm::Function &F, PassContext &Context);
void checkSharedNulls(const llvm::Function &F, PassContext &Context);

} // namespace nvptxopt

#endif
