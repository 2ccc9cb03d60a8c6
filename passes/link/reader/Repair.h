#ifndef NVPTX_OPT_PASSES_LINK_READER_REPAIR_H
#define NVPTX_OPT_PASSES_LINK_READER_REPAIR_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

/// These intrinsics are relaxed and device-wide, but LLVM's readers upgrade
/// them to system-wide seq_cst. So the readers get them by another name.
constexpr llvm::StringLiteral AtomicsPrefix = "llvm.nvvm.atomic.load.";
constexpr llvm::StringLiteral HiddenAtomicsPrefix = "llvm.nvvm.atomic.Load.";

/// Hides the atomic intrinsics of bitcode whose bodies are yet to be read.
void hideAtomicIntrinsics(llvm::Module &Lazy);

/// Upgrades the hidden intrinsics, and what older LLVMs accepted but this one's
/// verifier does not.
void repairOldIR(llvm::Module &M);

} // namespace nvptxopt

#endif
