// Every mark that nvptx-opt writes into a module.

#ifndef NVPTX_OPT_PASSES_NVVM_MARKS_H
#define NVPTX_OPT_PASSES_NVVM_MARKS_H

#include "llvm/IR/Function.h"

namespace nvptxopt::mark {

// These four are part of the output, and are documented for users.

/// Named metadata: each atomic means what it spells, whoever wrote the module.
inline constexpr llvm::StringLiteral ExactAtomics = "nvptx.exact.atomics";
/// Named metadata: the old and the new name of each renamed visible symbol.
inline constexpr llvm::StringLiteral RenamedSymbols = "nvptx.renamed";
/// The tag `!mmra !{!"nvptx.denormals", !"flush"}`: this atomicrmw fadd may
/// flush denormals. Unlike metadata of our own, a tag survives when LLVM merges
/// two instructions that have it.
inline constexpr llvm::StringLiteral Denormals = "nvptx.denormals";
/// Call attribute: this scoped minimum or maximum is meant to be signed, which
/// clang's need not be.
inline constexpr llvm::StringLiteral SignedAtomic = "nvptx-signed";

// Only our passes need the rest, and drop-private-marks removes them.

/// Parameter attribute: every caller passes memory that nothing writes during
/// the call.
inline constexpr llvm::StringLiteral ImmutableParam = "nvptx-opt-immutable";
/// Function attribute: how many specialised copies of it have been made.
inline constexpr llvm::StringLiteral CopyCount = "nvptx-opt-copies";
/// Function attribute: an error has named it as missing, and need not again.
inline constexpr llvm::StringLiteral ReportedMissing = "nvptx-reported-missing";
/// Variable attribute: it came from a library, whose later code shares it.
inline constexpr llvm::StringLiteral LibraryState = "nvptx-library-state";
/// Starts the name of metadata for each library whose constructors are linked.
inline constexpr llvm::StringLiteral ConstructedLibrary =
    "nvptx-opt.constructed.";

/// Instruction metadata, only inside the back end: a freeze that hides an index
/// from one pass, and is removed after it.
inline constexpr llvm::StringLiteral HiddenIndex = "nvptx-opt.hidden";

inline bool wasReportedMissing(const llvm::GlobalValue &Symbol) {
  const auto *F = llvm::dyn_cast<llvm::Function>(&Symbol);
  return F && F->hasFnAttribute(ReportedMissing);
}

} // namespace nvptxopt::mark

#endif
