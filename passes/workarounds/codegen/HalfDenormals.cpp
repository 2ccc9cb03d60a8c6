// Where floats flush their denormals, the back end makes halves flush theirs
// too, and so loses every value below 0.00006. The `.ftz` is taken off again in
// the PTX. The intrinsics that ask for it print the very same instructions, so
// they become inline assembly first, which no repair touches.

#include "passes/nvvm/Flushing.h"
#include "passes/workarounds/codegen/PrinterFaults.h"
#include "tool/ptx/Statements.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

static bool asksForFlushedHalves(const IntrinsicInst &Call) {
  Type *Result = Call.getType();
  return Result->getScalarType()->isHalfTy() && !Call.arg_empty() &&
         Call.getArgOperand(0)->getType() == Result &&
         Call.getCalledFunction()->getName().contains(".ftz");
}

/// `llvm.nvvm.fmin.ftz.nan.f16` stands for `min.ftz.NaN.f16`.
static std::string instructionFor(StringRef Intrinsic) {
  Intrinsic.consume_front("llvm.nvvm.");
  SmallVector<StringRef> Words;
  for (StringRef Word : split(Intrinsic, '.'))
    Words.push_back(StringSwitch<StringRef>(Word)
                        .Cases({"fabs", "fmax", "fmin"}, Word.drop_front())
                        .Case("nan", "NaN")
                        .Case("v2f16", "f16x2")
                        .Default(Word));
  return join(Words, ".");
}

static void rewriteAsAssembly(IntrinsicInst &Call) {
  IRBuilder<> B(&Call);
  bool IsPair = Call.getType()->isVectorTy();
  Type *Bits = B.getIntNTy(IsPair ? 32 : 16);
  std::string Text =
      instructionFor(Call.getCalledFunction()->getName()) + " $0";
  std::string Constraints = IsPair ? "=r" : "=h";
  SmallVector<Value *, 3> Operands;
  for (Value *Operand : Call.args()) {
    Operands.push_back(B.CreateBitCast(Operand, Bits));
    Text += ", $" + utostr(Operands.size());
    Constraints += IsPair ? ",r" : ",h";
  }
  auto *Signature = FunctionType::get(
      Bits, SmallVector<Type *, 3>(Operands.size(), Bits), /*isVarArg=*/false);
  CallInst *Assembly = B.CreateCall(
      InlineAsm::get(Signature, Text + ";", Constraints, false), Operands);
  Assembly->setDoesNotAccessMemory();
  Call.replaceAllUsesWith(B.CreateBitCast(Assembly, Call.getType()));
  Call.eraseFromParent();
}

/// The back end renames a local function whose name PTX does not allow, which
/// happens only if `legalize-names` has not run.
static StringRef settleName(Function &F) {
  auto IsLegal = [](char C) { return isAlnum(C) || C == '_' || C == '$'; };
  if (F.hasLocalLinkage() && (!F.hasName() || !all_of(F.getName(), IsLegal)))
    F.setName("__flushing");
  return GlobalValue::dropLLVMManglingEscape(F.getName());
}

StringSet<> isolateHalfFlushes(Module &M) {
  StringSet<> Functions;
  for (Function &F : M) {
    if (F.isDeclaration() || !flushesResults(F) ||
        flushesResults(F, APFloat::IEEEhalf()))
      continue;
    Functions.insert(settleName(F));
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Call = dyn_cast<IntrinsicInst>(&I);
          Call && asksForFlushedHalves(*Call))
        rewriteAsAssembly(*Call);
  }
  return Functions;
}

void restoreHalfDenormals(const ptx::Module &M, const StringSet<> &Functions,
                          ptx::Edits &Changes) {
  for (const ptx::Function &F : M.Functions) {
    if (!F.Body || !Functions.contains(F.Name) || !F.Body->contains(".f16"))
      continue;
    forEachStatement(M, F, [&](const ptx::Statement &S) {
      // In a conversion, the flag is about the float.
      if (S.Kind != ptx::Statement::Instruction || S.opcode() == "cvt" ||
          !(S.Name.ends_with(".f16") || S.Name.ends_with(".f16x2")))
        return;
      if (StringRef Flag = S.findModifier(".ftz"); !Flag.empty())
        Changes.erase(Flag);
    });
  }
}

} // namespace nvptxopt
