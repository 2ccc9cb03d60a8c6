// The steps of PrinterRepairs. Each group is one fault, and one source file.

#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_PRINTERFAULTS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_PRINTERFAULTS_H

#include "tool/ptx/Edits.h"
#include "tool/ptx/Module.h"

#include "llvm/ADT/StringSet.h"

namespace llvm {
class GlobalVariable;
class Module;
} // namespace llvm

namespace nvptxopt {

// VariableOrder.cpp
struct VariableOrder {
  /// Each variable follows those in its initial value, except for `Forward`.
  llvm::SmallVector<llvm::GlobalVariable *> Sorted;
  /// The variables that close a cycle.
  llvm::SmallVector<llvm::GlobalVariable *> Forward;
};
VariableOrder orderVariables(llvm::Module &M);
void sortVariables(llvm::Module &M);

// VariableCycles.cpp
void declareCyclesAhead(llvm::Module &M);
void completeForwardDeclarations(const ptx::Module &M, ptx::Edits &Changes);

// UnreachableBlocks.cpp
void removeUnreachableCode(llvm::Module &M);

// TakenAddresses.cpp
void keepAddressesTaken(llvm::Module &M);

// DelayedLargeLoads.cpp
void pinLargeLoads(llvm::Module &M);

// FileNameEscapes.cpp
void respellQuotesInPaths(const ptx::Module &M, ptx::Edits &Changes);

// HalfDenormals.cpp
/// Returns the functions in which no `.ftz` on halves is then wanted.
llvm::StringSet<> isolateHalfFlushes(llvm::Module &M);
void restoreHalfDenormals(const ptx::Module &M,
                          const llvm::StringSet<> &Functions,
                          ptx::Edits &Changes);

// BfloatDenormals.cpp
struct GpuTarget;
void isolateBfloatOperations(llvm::Module &M, const GpuTarget &Target);

// BfloatFtz.cpp
void removeBfloatFlushes(const ptx::Module &M, ptx::Edits &Changes);

// NegativeInitializerOffsets.cpp
void respellNegativeOffsets(const ptx::Module &M, ptx::Edits &Changes);

// OpenClLinkage.cpp
/// Returns the directive that each function should have had, by its name.
llvm::StringMap<llvm::StringRef> unprintedLinkage(const llvm::Module &M);
void printLinkage(const ptx::Module &M,
                  const llvm::StringMap<llvm::StringRef> &Directives,
                  ptx::Edits &Changes);

// NonAsciiComments.cpp
void replaceUnreadableBytes(std::string &Ptx);

// UserAssembly.cpp, which is no fault but keeps the others off users' text.
void escapeAssembly(llvm::Module &M);
void unescapeAssembly(const ptx::Module &M, ptx::Edits &Changes);

} // namespace nvptxopt

#endif
