#ifndef NVPTX_OPT_TOOL_FUZZ_ORACLE_TRANSLATOR_H
#define NVPTX_OPT_TOOL_FUZZ_ORACLE_TRANSLATOR_H

#include "tool/fuzz/oracle/Addresses.h"
#include "tool/fuzz/oracle/Runtime.h"

#include "llvm/IR/IRBuilder.h"

namespace nvptxopt::oracle {

/// Rewrites GPU functions, in place, into CPU functions that call the runtime
/// for all that could fault or that a CPU lacks. What is not modelled becomes a
/// stop, so it matters only if it is reached.
class Translator {
public:
  Translator(llvm::Module &M, const llvm::DataLayout &Host, Addresses &Symbols,
             Program &Code)
      : Gpu(M.getDataLayout()), Host(Host), Symbols(Symbols), Code(Code),
        B(M.getContext()) {}

  /// Attributes are read, so they must stay until all functions are done.
  void translate(llvm::Function &F, uint64_t Routine);

private:
  using Use = machine::Use;

  // Translator.cpp
  void translate(llvm::Instruction &I);
  bool resolveOperands(llvm::Instruction &I);
  bool isModelled(const llvm::Instruction &I) const;
  void countLoopSteps(llvm::Function &F);
  void redirect(llvm::Instruction &I, unsigned Operand, llvm::Type *Accessed,
                llvm::Align Alignment, Use Kind);
  llvm::Value *locate(llvm::Value *Pointer, llvm::Type *Accessed,
                      llvm::Align Alignment, Use Kind);
  llvm::Value *allocate(llvm::Value *Size, llvm::Align Alignment,
                        llvm::Type *Pointer);
  void loadMembersOnly(llvm::LoadInst &Load);
  void translateAtomic(llvm::Instruction &I);
  void translateAlloca(llvm::AllocaInst &Alloca);
  void translateDivision(llvm::BinaryOperator &Division);
  void translateIndirectBranch(llvm::IndirectBrInst &Branch);
  void translateExternalCall(llvm::CallInst &Call);
  void translateCall(llvm::CallInst &Call);
  void passByValue(llvm::CallInst &Call, unsigned Position);

  // Intrinsics.cpp
  void translateIntrinsic(llvm::CallInst &Call);
  bool translateMemoryIntrinsic(llvm::CallInst &Call);
  void translateTextureAccess(llvm::CallInst &Call);
  bool translateScopedAtomic(llvm::CallInst &Call, llvm::StringRef Name);
  void translateAssembly(llvm::CallInst &Call);
  llvm::Value *specialRegister(llvm::StringRef Name);

  // Collectives.cpp
  llvm::Value *newSite();
  bool translateBarrierAssembly(llvm::CallInst &Call, llvm::StringRef Text);
  bool translateCollective(llvm::CallInst &Call, llvm::StringRef Name);

  // Floats.cpp
  llvm::Value *bitsOf(llvm::Value *V);
  void moveBfloatAsBits(llvm::Instruction &I);
  bool emulateFloats(llvm::Instruction &I);
  llvm::Value *emulateLane(llvm::Instruction &I,
                           llvm::MutableArrayRef<llvm::Value *> Operands);

  // Layouts.cpp
  bool isShortPointer(llvm::Type *T) const;
  bool holdsShortPointers(llvm::Type *T) const;
  bool translateShortPointers(llvm::Instruction &I);
  llvm::CallInst &packVariadicArguments(llvm::CallInst &Call);
  bool translateVariadicAccess(llvm::Instruction &I);

  template <typename Signature>
  llvm::Value *call(Signature *Function, llvm::Type *Result,
                    llvm::ArrayRef<llvm::Value *> Operands) {
    return callAt(reinterpret_cast<uintptr_t>(Function), Result, Operands);
  }
  template <typename Signature>
  void call(Signature *Function, llvm::ArrayRef<llvm::Value *> Operands) {
    call(Function, B.getVoidTy(), Operands);
  }
  llvm::Value *callAt(uintptr_t Function, llvm::Type *Result,
                      llvm::ArrayRef<llvm::Value *> Operands);
  llvm::Value *number(uint64_t N) { return B.getInt64(N); }
  llvm::Value *widen(llvm::Value *V);
  llvm::Value *message(const llvm::Twine &Text);
  llvm::Value *access(const llvm::Value *Pointer, uint64_t Size,
                      llvm::MaybeAlign Alignment, Use Kind);
  llvm::Value *castPointer(llvm::Value *Pointer, llvm::Type *To);
  void stop(Ending How, const llvm::Twine &Text);
  void replace(llvm::Instruction &I, llvm::Value *With);
  void unsupported(llvm::Instruction &I, const llvm::Twine &What);

  const llvm::DataLayout &Gpu;
  /// A copy, since a layout remembers the struct types of one context.
  const llvm::DataLayout Host;
  Addresses &Symbols;
  Program &Code;
  llvm::IRBuilder<> B;
  uint64_t Sites = 0;
};

} // namespace nvptxopt::oracle

#endif
