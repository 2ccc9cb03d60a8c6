#include "passes/workarounds/ptxas/Frames.h"
#include "passes/analysis/CallOrder.h"
#include "passes/nvvm/Kernels.h"
#include "passes/utils/Byval.h"
#include "passes/workarounds/Workarounds.h"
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

StringSet<> functionsWithOwnFrames(Module &M) {
  CallOrder Order(M);
  StringSet<> Names;
  for (const Function &F : M)
    if (!F.isDeclaration() && !isKernel(F) &&
        (Order.isRecursive(F) ||
         F.hasAddressTaken(nullptr, false, true, /*IgnoreLLVMUsed=*/true)))
      Names.insert(F.getName());
  return Names;
}

/// ptxas may compute an address in such a frame from a uniform register that it
/// never sets. So the address gets a zero added that seems to differ by lane: a
/// lane's own mask has one bit.
static std::string seemDivergent(const ptx::Statement &S) {
  return formatv(" {{ .reg .b32 %one; .reg .b{0} %wide; mov.u32 %one, "
                 "%lanemask_eq; popc.b32 %one, %one; sub.s32 %one, %one, 1; "
                 "cvt.u{0}.u32 %wide, %one; add.s{0} {1}, {1}, %wide; }",
                 widthOf(S), S.Operands[0]);
}

/// When ptxas moves a small frame to registers, it takes the accesses to an
/// `alloca` or a parameter along, as if they were to that frame. It moves
/// nothing once a generic address has been used.
static std::string seemEscaped(const ptx::Statement &S, unsigned AddressSize) {
  return formatv(" {{ .reg .b{0} %place; cvt.u{0}.u{1} %place, {2}; "
                 "cvta.local.u{0} %place, %place; prefetch.L1 [%place]; }",
                 AddressSize, widthOf(S), S.Operands[0]);
}

void guardStackAddresses(const ptx::Module &M, const StringSet<> &OwnFrames,
                         const PassOptions &Options, ptx::Edits &Changes) {
  bool Escapes = isWorkaroundOn(Options, "promoted-frame"),
       Diverges = isWorkaroundOn(Options, "uniform-frame-address");
  for (const ptx::Function &F : M.Functions) {
    if (!F.Body || (F.IsKernel && !F.Body->contains("\talloca.")))
      continue;
    StringSet<> Parameters;
    if (!F.IsKernel)
      for (const ptx::Variable &Each : F.Parameters)
        Parameters.insert(Each.Name);
    forEachStatement(M, F, [&](const ptx::Statement &S) {
      if (S.Kind != ptx::Statement::Instruction)
        return;
      StringRef Moved = S.opcode() == "mov" ? operandsOf(S).back() : "";
      bool IsOutsideFrame =
          S.opcode() == "alloca" || Parameters.contains(Moved);
      if (!IsOutsideFrame && !Moved.starts_with("__local_depot"))
        return;
      std::string Text = S.Text.str() + ";";
      if (Diverges && OwnFrames.contains(F.Name))
        Text += seemDivergent(S);
      if (Escapes && IsOutsideFrame)
        Text += seemEscaped(S, M.AddressSize);
      replaceInstruction(S, Text, Changes);
    });
  }
}

} // namespace nvptxopt
