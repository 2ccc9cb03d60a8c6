// Constraints and operands of inline assembly that the back end mishandles.

#include "passes/nvvm/AddressSpaces.h"
#include "passes/verify/Checks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace nvptxopt {

/// Registers, then what LLVM understands on every target.
static bool isKnownConstraint(const std::string &Code) {
  return isDigit(Code[0]) ||
         (Code.size() == 1 && StringRef("bchrlNqfdinsEFXm").contains(Code));
}

/// The back end may choose these over a register, and then crashes.
static bool hasHarmfulChoice(const InlineAsm::ConstraintInfo &Constraint) {
  StringRef Harmful = "oV";
  if (Constraint.Type == InlineAsm::isOutput && !Constraint.isIndirect)
    Harmful = "oVm";
  if (Constraint.Type == InlineAsm::isInput && Constraint.isIndirect)
    Harmful = "oVis";
  return any_of(Constraint.Codes, [&](StringRef Code) {
    return Code.size() == 1 && Harmful.contains(Code);
  });
}

/// How many operands the text expects, from its highest $N or ${N}.
static uint64_t operandsNamedIn(StringRef Text) {
  uint64_t Count = 0;
  while (!(Text = Text.split('$').second).empty()) {
    unsigned Number = 0;
    if (Text.consume_front("$"))
      continue;
    Text.consume_front("{");
    if (!Text.consumeInteger(10, Number))
      Count = std::max(Count, uint64_t(Number) + 1);
  }
  return Count;
}

/// The width of the register that the constraint names, or 0 if it names none.
static unsigned registerBits(StringRef Code) {
  return StringSwitch<unsigned>(Code)
      .Case("b", 1)
      .Cases({"c", "h"}, 16)
      .Cases({"r", "f"}, 32)
      .Cases({"l", "N", "d"}, 64)
      .Case("q", 128)
      .Default(0);
}

/// An address in a window has 32 bits, however wide its type is.
static bool isWindowPointer(const Type &Ty) {
  return Ty.isPointerTy() && !is_contained({NVPTXAS::ADDRESS_SPACE_GENERIC,
                                            NVPTXAS::ADDRESS_SPACE_GLOBAL},
                                           Ty.getPointerAddressSpace());
}

/// Whether the integer is such an address, give or take an offset.
static bool isWindowAddress(const Value *V, unsigned Depth = 0) {
  const auto *Step = dyn_cast<Operator>(V);
  if (!Step || Depth == MaxAnalysisRecursionDepth)
    return false;
  auto IsAddress = [&](const Value *From) {
    return isWindowAddress(From, Depth + 1);
  };
  switch (Step->getOpcode()) {
  case Instruction::PtrToInt:
  case Instruction::PtrToAddr:
    return isWindowPointer(*Step->getOperand(0)->getType());
  case Instruction::Add:
  case Instruction::And:
  case Instruction::Freeze:
  case Instruction::Or:
  case Instruction::PHI:
  case Instruction::Select:
  case Instruction::Sub:
  case Instruction::Xor:
    // The bound on operands keeps the search small.
    return any_of(make_range(Step->value_op_begin(),
                             std::next(Step->value_op_begin(),
                                       std::min(Step->getNumOperands(), 3U))),
                  IsAddress);
  default:
    return false;
  }
}

static bool fitsIn(unsigned Bits, const Value &Input,
                   const DataLayout &Layout) {
  if (isa<UndefValue, ConstantPointerNull>(Input))
    return true;
  return Input.getType()->isIntegerTy() &&
         (computeKnownBits(&Input, Layout).countMaxActiveBits() <= Bits ||
          ComputeMaxSignificantBits(&Input, Layout) <= Bits ||
          (Bits == 32 && isWindowAddress(&Input)));
}

/// The back end spreads a wide value over several registers, and prints only
/// the first. `Input` is null for an output.
static Problem problemWithOperand(const InlineAsm::ConstraintCodeVector &Codes,
                                  Type &Ty, const Value *Input,
                                  const DataLayout &Layout) {
  const auto Register = find_if(Codes, registerBits);
  if (Register == Codes.end() || !Ty.isSized() || Ty.isScalableTy())
    return "";
  unsigned Bits = registerBits(*Register);
  uint64_t Width = Layout.getTypeSizeInBits(&Ty);
  if (Width <= Bits || (Bits == 32 && isWindowPointer(Ty)) ||
      (Input && fitsIn(Bits, *Input, Layout)))
    return "";
  const char *Remedy = Width > 128       ? "split the value"
                       : Width > 64      ? "use 'q'"
                       : Ty.isDoubleTy() ? "use 'd'"
                       : Width > 32      ? "use 'l'"
                       : Ty.isFloatTy()  ? "use 'f'"
                       : Width > 16      ? "use 'r'"
                                         : "use 'h'";
  return "has " + utostr(Width) + " bits, but its constraint '" + *Register +
         "' is a " + utostr(Bits) + "-bit register; " + Remedy +
         ", or give the operand a narrower type";
}

static Problem
problemWithWidths(const CallBase &Call,
                  const InlineAsm::ConstraintInfoVector &Constraints) {
  unsigned Results = count_if(Constraints, [](const auto &Each) {
    return Each.Type == InlineAsm::isOutput && !Each.isIndirect;
  });
  unsigned NextArgument = 0, NextResult = 0;
  for (auto [Number, Each] : enumerate(Constraints)) {
    Type *Ty = Call.getType();
    const Value *Input = nullptr;
    if (Each.hasArg() && Each.isIndirect) {
      Ty = Call.getParamElementType(NextArgument++);
    } else if (Each.hasArg()) {
      Input = Call.getArgOperand(NextArgument++);
      Ty = Input->getType();
    } else if (Each.Type != InlineAsm::isOutput) {
      continue;
    } else if (Results > 1) {
      Ty = Ty->getStructElementType(NextResult++);
    }
    // An input that is tied to an output takes that output's register.
    size_t Owner = Number;
    if (!Each.Codes.empty())
      to_integer(Each.Codes.front(), Owner, 10);
    if (Problem Found = problemWithOperand(Constraints[Owner].Codes, *Ty, Input,
                                           Call.getDataLayout());
        !Found.empty())
      return "operand " + utostr(Number) + " of inline assembly " + Found;
  }
  return "";
}

Problem problemWithAssembly(const CallBase &Call) {
  const auto &Assembly = *cast<InlineAsm>(Call.getCalledOperand());
  InlineAsm::ConstraintInfoVector Constraints = Assembly.ParseConstraints();
  if (uint64_t Named = operandsNamedIn(Assembly.getAsmString());
      Named > Constraints.size())
    return "inline assembly refers to operand " + utostr(Named - 1) +
           ", which it does not have; operands count from 0";
  for (const InlineAsm::ConstraintInfo &Each : Constraints)
    if (Each.Type != InlineAsm::isClobber && !Each.Codes.empty() &&
        (none_of(Each.Codes, isKnownConstraint) || hasHarmfulChoice(Each)))
      return "inline assembly has the constraint '" + join(Each.Codes, "") +
             "', which PTX lacks; use h, r, l or q for an integer, f or d for "
             "a float, b for a predicate, or n for a constant";
  return problemWithWidths(Call, Constraints);
}

} // namespace nvptxopt
