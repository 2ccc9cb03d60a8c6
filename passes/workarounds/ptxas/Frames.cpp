#include "passes/workarounds/ptxas/Frames.h"
#include "passes/nvvm/Kernels.h"
#include "passes/utils/Byval.h"
#include "passes/workarounds/ptxas/FunctionCode.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace nvptxopt {

static bool growsTheStack(const Instruction &I) {
  const auto *Slot = dyn_cast<AllocaInst>(&I);
  return Slot && !isa<Constant>(Slot->getArraySize());
}

/// The back end would make a loop of a long copy, and that takes the address.
static void copyWordByWord(Argument &Param, uint64_t Bytes) {
  AllocaInst &Slot = copyByvalToStack(Param);
  auto &Copy = *cast<MemCpyInst>(Param.user_back());
  IRBuilder<> Builder(&Copy);
  Align Step = commonAlignment(std::min(alignmentOf(Param), Align(8)), Bytes);
  Type *Word = Builder.getIntNTy(8 * Step.value());
  for (uint64_t Offset = 0; Offset < Bytes; Offset += Step.value()) {
    Value *At = Builder.getInt32(Offset);
    Value *Part =
        Builder.CreateAlignedLoad(Word, Builder.CreatePtrAdd(&Param, At), Step);
    Builder.CreateAlignedStore(Part, Builder.CreatePtrAdd(&Slot, At), Step);
  }
  Copy.eraseFromParent();
}

void copyParamsBesideAllocas(Module &M) {
  constexpr uint64_t BytesOfAllRegisters = 1024;
  for (Function &F : M) {
    if (none_of(F.args(), std::mem_fn(&Argument::hasByValAttr)) ||
        isKernel(F) || none_of(instructions(F), growsTheStack))
      continue;
    for (Argument &Param : F.args()) {
      uint64_t Bytes = Param.getPassPointeeByValueCopySize(M.getDataLayout());
      if (Param.hasByValAttr() && !Param.use_empty() &&
          Bytes <= BytesOfAllRegisters)
        copyWordByWord(Param, Bytes);
    }
  }
}

StringSet<> indirectCallees(const Module &M) {
  StringSet<> Names;
  for (const Function &F : M)
    if (!F.isDeclaration() && !isKernel(F) &&
        F.hasAddressTaken(nullptr, false, true, /*IgnoreLLVMUsed=*/true))
      Names.insert(F.getName());
  return Names;
}

void hideUniformFrames(const ptx::Module &M, const StringSet<> &Functions,
                       ptx::Edits &Changes) {
  for (const ptx::Function &F : M.Functions) {
    if (!F.Body || !Functions.contains(F.Name))
      continue;
    forEachStatement(M, F, [&](const ptx::Statement &S) {
      if (!S.Name.starts_with("cvta.local.") || !S.Guard.empty())
        return;
      auto Operands = operandsOf(S);
      // A lane's own mask has one bit.
      replaceInstruction(
          S,
          formatv("{{ .reg .b32 %one; .reg .b{0} %place; mov.u32 %one, "
                  "%lanemask_eq; popc.b32 %one, %one; cvt.u{0}.u32 %place, "
                  "%one; add.s{0} %place, %place, {2}; sub.s{0} %place, "
                  "%place, 1; cvta.local.u{0} {1}, %place; }",
                  widthOf(S), Operands[0], Operands[1]),
          Changes);
    });
  }
}

} // namespace nvptxopt
