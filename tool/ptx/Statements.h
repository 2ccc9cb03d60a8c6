#ifndef NVPTX_OPT_TOOL_PTX_STATEMENTS_H
#define NVPTX_OPT_TOOL_PTX_STATEMENTS_H

#include "tool/ptx/Module.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace nvptxopt::ptx {

/// A part of a function's body. Lines mean nothing, since users lay their
/// assembly out freely.
struct Statement {
  enum KindType { Instruction, Directive, Label, Open, Close, Assembly };
  KindType Kind = Instruction;
  /// The opcode with its modifiers, the directive with its dot, or the label.
  llvm::StringRef Name;
  /// The `%p1` of `@%p1` or `@!%p1`.
  llvm::StringRef Guard;
  bool IsGuardNegated = false;
  /// The tokens after the name, without the semicolon.
  llvm::SmallVector<llvm::StringRef, 16> Operands;
  /// From the name to the last operand.
  llvm::StringRef Text;

  /// The `ld` of `ld.global.u32`.
  llvm::StringRef opcode() const { return Name.split('.').first; }
  /// The piece of the name that is this modifier, dot included, or nothing.
  llvm::StringRef findModifier(llvm::StringRef Modifier) const;
  /// For a `.loc`, the operands that are numbers of source files.
  llvm::SmallVector<llvm::StringRef, 2> fileNumbers() const;
};

/// Visits the body of `F`, a function of `M`, in order. A prototype has none.
void forEachStatement(const Module &M, const Function &F,
                      llvm::function_ref<void(const Statement &)> Visit);

/// Visits the opaque pieces of assembly in the body of `F`.
void forEachAssembly(const Module &M, const Function &F,
                     llvm::function_ref<void(llvm::StringRef)> Visit);

/// Whether any function has a `.loc`.
bool hasLineTable(const Module &M);

} // namespace nvptxopt::ptx

#endif
