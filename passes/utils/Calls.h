#ifndef NVPTX_OPT_PASSES_UTILS_CALLS_H
#define NVPTX_OPT_PASSES_UTILS_CALLS_H

// What the passes that replace calls to well-known functions have in common.

#include "llvm/IR/IRBuilder.h"

namespace nvptxopt {

/// Builds what a call computes, in front of it. A void call ignores the result.
using CallLowering =
    llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &, llvm::CallInst &)>;

/// Whether the module uses the function and leaves defining it to others.
inline bool isMissing(const llvm::GlobalValue &Symbol) {
  return Symbol.isDeclarationForLinker() && !Symbol.use_empty();
}

/// Returns the name that a C function, or a static C++ function outside any
/// namespace, has in the source. CUDA's headers declare theirs in that way.
llvm::StringRef nameOfStaticFunction(const llvm::Function &F);

/// Whether `Type` has the shape that `Signature` spells, result first:
///   r  the type `Real`           i, z  any integer    p, R, I  any pointer
///   v  void                      c  a pair of `Real`
/// z is a size; R and I point to where a `Real` or an int is to be stored.
bool hasSignature(const llvm::FunctionType &Type, llvm::StringRef Signature,
                  const llvm::Type *Real = nullptr);

/// Replaces each call of `Callee` whose type `Accepts` allows, and erases the
/// declaration if nothing is left. If its address is taken, that becomes the
/// address of a function that makes such a call.
bool replaceCalls(llvm::Function &Callee,
                  llvm::function_ref<bool(const llvm::CallBase &)> Accepts,
                  CallLowering Lower);

/// Erases `Old` in favour of `New`, cast to its type.
void replaceWith(llvm::IRBuilderBase &Builder, llvm::Instruction &Old,
                 llvm::Value *New);

/// Converts between integer widths, address spaces, or ways to hold a pair.
llvm::Value *coerce(llvm::IRBuilderBase &Builder, llvm::Value *V,
                    llvm::Type *To, bool IsSigned = true);

/// Calls a function that link-libraries or the driver will supply.
llvm::CallInst *callLibrary(llvm::IRBuilderBase &Builder,
                            const llvm::Twine &Name, llvm::Type *Result,
                            llvm::ArrayRef<llvm::Value *> Arguments);

/// A generic pointer to a new stack slot of the function being built.
llvm::Value *createStackSlot(llvm::IRBuilderBase &Builder, llvm::Type *Content);

} // namespace nvptxopt

#endif
