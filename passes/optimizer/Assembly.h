#ifndef NVPTX_OPT_PASSES_OPTIMIZER_ASSEMBLY_H
#define NVPTX_OPT_PASSES_OPTIMIZER_ASSEMBLY_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace nvptxopt {

/// The statements of inline assembly, without the braces ahead of them. Any
/// other instruction has none.
llvm::SmallVector<llvm::StringRef, 2>
assemblyStatementsOf(const llvm::Instruction &I);

/// Whether `I` is inline assembly whose statements all run to their end, and do
/// the same whichever other threads run them too.
bool isLaneLocalAssembly(const llvm::Instruction &I);

} // namespace nvptxopt

#endif
