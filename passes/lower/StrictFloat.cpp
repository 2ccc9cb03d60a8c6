#include "passes/lower/StrictFloat.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Calls.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt {

static Value *buildInstruction(IRBuilderBase &Builder, unsigned Opcode,
                               ConstrainedFPIntrinsic &Call,
                               ArrayRef<Value *> Operands) {
  if (const auto *Compare = dyn_cast<ConstrainedFPCmpIntrinsic>(&Call))
    return Builder.CreateFCmp(Compare->getPredicate(), Operands[0],
                              Operands[1]);
  if (Instruction::isCast(Opcode))
    return Builder.CreateCast(static_cast<Instruction::CastOps>(Opcode),
                              Operands[0], Call.getType());
  return Builder.CreateNAryOp(Opcode, Operands);
}

static Value *buildPlain(IRBuilderBase &Builder, ConstrainedFPIntrinsic &Call) {
  SmallVector<Value *> Operands(Call.args());
  Operands.truncate(Call.getNonMetadataArgCount());
  switch (Call.getIntrinsicID()) {
#define INSTRUCTION(NAME, OPERANDS, ROUNDS, CONSTRAINED)                       \
  case Intrinsic::CONSTRAINED:                                                 \
    return buildInstruction(Builder, Instruction::NAME, Call, Operands);
#define FUNCTION(NAME, OPERANDS, ROUNDS, CONSTRAINED)                          \
  case Intrinsic::CONSTRAINED:                                                 \
    return Builder.CreateIntrinsic(Call.getType(), Intrinsic::NAME, Operands);
#include "llvm/IR/ConstrainedOps.def"
  default:
    llvm_unreachable("the table lists every constrained intrinsic");
  }
}

static void checkRounding(const ConstrainedFPIntrinsic &Call,
                          const PassContext &Context) {
  RoundingMode Mode = Call.getRoundingMode().value_or(RoundingMode::Dynamic);
  if (Mode != RoundingMode::Dynamic && Mode != RoundingMode::NearestTiesToEven)
    Context.error(Call, "the operation counts on the rounding mode '" +
                            spell(Mode) +
                            "', but the GPU has no such mode; use a function "
                            "that names its rounding, such as __fadd_ru");
}

bool dropStrictFloat(Function &F, const PassContext &Context) {
  bool Changed = F.hasFnAttribute(Attribute::StrictFP) && !F.isDeclaration();
  if (Changed)
    F.removeFnAttr(Attribute::StrictFP);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (auto *Constrained = dyn_cast<ConstrainedFPIntrinsic>(&I)) {
      checkRounding(*Constrained, Context);
      IRBuilder<> Builder(&I);
      if (isa<FPMathOperator>(I))
        Builder.setFastMathFlags(I.getFastMathFlags());
      replaceWith(Builder, I, buildPlain(Builder, *Constrained));
      Changed = true;
    } else if (auto *Call = dyn_cast<CallBase>(&I); Call && Changed) {
      Call->removeFnAttr(Attribute::StrictFP);
    }
  }
  return Changed;
}

} // namespace nvptxopt
