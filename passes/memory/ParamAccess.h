// The two ways to reach a kernel's byval parameter: in the constant bank, where
// it arrives, or in a local copy.

#ifndef NVPTX_OPT_PASSES_MEMORY_PARAMACCESS_H
#define NVPTX_OPT_PASSES_MEMORY_PARAMACCESS_H

#include "passes/analysis/PointerUses.h"

namespace nvptxopt {

/// Whether a parameter's generic address can be taken, with cvta.param.
bool canAddressParams(const GpuTarget &Target);

/// Whether constants may have generic addresses, with cvta.const. PTX rules
/// that out in a program whose kernels are passed pointers to constant buffers.
/// Where the program may have modules that we do not see, the answer is no.
bool canAddressConstants(const llvm::Module &M, const PassOptions &Options);

/// Whether `Param` is a generic pointer to a fixed number of bytes of its own.
bool isPlainByval(const llvm::Argument &Param);

bool isCastToParamSpace(const llvm::Value &Pointer);

/// Makes the accesses in the parameter space among `Uses` generic. Returns
/// whether there were any.
bool bypassParamCasts(llvm::Function &F, const PointerUses &Uses);

/// The instruction that makes a kernel's byval parameter need a copy, or null.
llvm::Instruction *reasonToCopy(const llvm::Argument &Param,
                                const PointerUses &Uses,
                                const GpuTarget &Target);

/// Moves every use of a byval parameter to a copy that is made on entry.
void copyToLocal(llvm::Argument &Param, const PointerUses &Uses);

/// Keeps the back end from copying a kernel parameter that needs no copy, or
/// from using its offset as an address. Returns whether that took a change.
bool keepInPlace(llvm::Argument &Param, PointerWalker &Walker,
                 const GpuTarget &Target);

} // namespace nvptxopt

#endif
