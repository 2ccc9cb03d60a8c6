// What the heuristics ask about a loop and the memory that it uses.

#ifndef NVPTX_OPT_PASSES_OPTIMIZER_LOOPFACTS_H
#define NVPTX_OPT_PASSES_OPTIMIZER_LOOPFACTS_H

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Instruction;
class Loop;
class Value;
} // namespace llvm

namespace nvptxopt {

inline constexpr const char *NoUnrolling = "llvm.loop.unroll.disable";
inline constexpr const char *NoRunTimeUnrolling =
    "llvm.loop.unroll.runtime.disable";

llvm::SmallVector<llvm::Instruction *, 32> instructionsOf(const llvm::Loop &L);

/// The number of instructions in `L`, without its phis.
uint64_t sizeOf(const llvm::Loop &L);

/// Where `Pointer` most likely points, also if it is generic: a parameter in
/// memory counts as constant, and what is unknown as global. This is for
/// heuristics only.
unsigned likelySpaceOf(const llvm::Value &Pointer);

/// Whether `I` is a load or a store whose likely space is that.
bool accesses(const llvm::Instruction &I, unsigned Space);

/// Whether `I` waits for global memory: a load, or a fetch from a texture.
bool readsGlobalMemory(const llvm::Instruction &I);

/// Whether `I` is a load or a store that is neither volatile nor atomic.
bool isPlainAccess(const llvm::Instruction *I);

/// `Access` must be a load or a store.
uint64_t bytesOf(const llvm::Instruction &Access);
void setAddress(llvm::Instruction &Access, llvm::Value &Address);

/// Marks a loop that usually runs only the last few turns of a copy ahead of
/// it.
void markAsRemainder(llvm::Loop &L);
/// Whether this is the branch back of a loop with that mark.
bool closesRemainder(const llvm::Instruction &Branch);

/// Asks LLVM's unroller for `Count` copies of the body.
void requestUnrolling(llvm::Loop &L, unsigned Count);
/// The count that a pragma or `requestUnrolling` gave, or else 0.
unsigned requestedUnrolling(const llvm::Loop &L);

} // namespace nvptxopt

#endif
