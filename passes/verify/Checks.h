#ifndef NVPTX_OPT_PASSES_VERIFY_CHECKS_H
#define NVPTX_OPT_PASSES_VERIFY_CHECKS_H

#include "passes/support/PassContext.h"

namespace llvm {
class CallBase;
class GlobalVariable;
class Instruction;
} // namespace llvm

namespace nvptxopt {

class ReachedSymbols;

/// Why the target cannot do something, and the remedy; empty if it can.
using Problem = std::string;

// CheckAssembly.cpp
Problem problemWithAssembly(const llvm::CallBase &Call);

// CheckCalls.cpp
Problem problemWithCall(const llvm::CallBase &Call);
Problem problemWithDefinition(const llvm::Function &F);

// CheckImages.cpp
void checkOpenClImages(const llvm::Module &M, PassContext &Context);

// CheckImmediates.cpp
Problem problemWithImmediates(const llvm::CallBase &Call);

// CheckIntrinsics.cpp
Problem problemWithIntrinsic(const llvm::CallBase &Call);

// CheckLimits.cpp
void checkMemoryLimits(const llvm::Module &M, PassContext &Context);

// CheckMemory.cpp
Problem problemWithAccess(const llvm::Instruction &I);
Problem problemWithWrite(const llvm::Instruction &I);
Problem problemWithVariable(const llvm::GlobalVariable &Variable, bool IsUsed);
void checkGenericConstants(const llvm::Module &M, PassContext &Context);

// CheckSymbols.cpp
void checkUnresolvedSymbols(const ReachedSymbols &Used, PassContext &Context);

// CheckTypes.cpp
Problem problemWithTypes(const llvm::Instruction &I);
Problem problemWithSignature(const llvm::Function &F);

// CheckVersions.cpp
void checkVersions(const llvm::Module &M, PassContext &Context);

} // namespace nvptxopt

#endif
