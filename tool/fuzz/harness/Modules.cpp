#include "tool/fuzz/harness/Modules.h"
#include "passes/link/program/LoadProgram.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace nvptxopt::fuzz {

constexpr StringLiteral ModuleMark = "oracle.module";

static Expected<std::unique_ptr<Module>> parse(const std::string &IR,
                                               LLVMContext &Context) {
  return loadProgram(MemoryBufferRef(IR, "case.ll"), Context, {});
}

static std::string textOf(const Module &M) {
  std::string Text;
  raw_string_ostream(Text) << M;
  return Text;
}

static StringRef markOf(const GlobalValue &Symbol) {
  const auto *F = dyn_cast_or_null<Function>(Symbol.getAliaseeObject());
  return F ? F->getFnAttribute(ModuleMark).getValueAsString() : "";
}

static bool isDefinedIn(const GlobalValue &Symbol, bool Second) {
  if (Symbol.isDiscardableIfUnused() || Symbol.isWeakForLinker())
    return true;
  StringRef Mark = markOf(Symbol);
  return Second
             ? !Mark.empty()
             : Mark.empty() || (Mark == "available" && isa<Function>(Symbol));
}

static void adjustDefinition(Function &F, bool Second) {
  if (markOf(F) == "available" && F.hasExternalLinkage() && !Second)
    F.setLinkage(GlobalValue::AvailableExternallyLinkage);
  if (markOf(F) != "second" || !F.hasWeakAnyLinkage())
    return;
  if (Second)
    return F.setLinkage(GlobalValue::ExternalLinkage);
  F.deleteBody();
  F.setLinkage(GlobalValue::WeakAnyLinkage);
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  B.CreateIntrinsic(Intrinsic::trap, {});
  B.CreateUnreachable();
}

static void eraseUnused(Module &M) {
  for (bool Changed = true; std::exchange(Changed, false);)
    for (GlobalValue &Symbol : make_early_inc_range(M.global_values())) {
      Symbol.removeDeadConstantUsers();
      if (Symbol.use_empty() &&
          (Symbol.isDiscardableIfUnused() || Symbol.isDeclaration())) {
        Symbol.eraseFromParent();
        Changed = true;
      }
    }
}

Expected<std::vector<std::string>> splitModules(const std::string &IR) {
  if (!StringRef(IR).contains(ModuleMark))
    return std::vector{IR};
  LLVMContext Context;
  std::unique_ptr<Module> Whole;
  if (Error Problem = parse(IR, Context).moveInto(Whole))
    return Problem;
  // There must be one of each, as of an inline function's static variables.
  for (GlobalVariable &Variable : Whole->globals())
    if (Variable.hasLocalLinkage() && !Variable.hasGlobalUnnamedAddr())
      Variable.setLinkage(GlobalValue::LinkOnceODRLinkage);

  std::vector<std::string> Parts;
  for (bool Second : {false, true}) {
    ValueToValueMapTy Copies;
    std::unique_ptr<Module> Part =
        CloneModule(*Whole, Copies, [&](const GlobalValue *Symbol) {
          return isDefinedIn(*Symbol, Second);
        });
    // An alias from the other module is declared without its `byval` marks.
    for (GlobalAlias &Alias : Whole->aliases())
      if (auto *Declared = dyn_cast<Function>(Copies[&Alias]))
        Declared->setAttributes(
            cast<Function>(Alias.getAliaseeObject())->getAttributes());
    for (Function &F : *Part) {
      if (!F.isDeclaration())
        adjustDefinition(F, Second);
      F.removeFnAttr(ModuleMark);
    }
    eraseUnused(*Part);
    Parts.push_back(textOf(*Part));
  }
  return Parts;
}

Expected<std::string> addMainKernel(const std::string &IR) {
  if (StringRef(IR).contains(MainKernel))
    return IR;
  LLVMContext Context;
  std::unique_ptr<Module> M;
  if (Error Problem = parse(IR, Context).moveInto(M))
    return Problem;
  IRBuilder<> B(Context);
  Function *Main = M->getFunction("main");
  if (!Main || !Main->getReturnType()->isIntegerTy(32))
    return createStringError("the module has no 'main' that returns an int");
  SmallVector<Value *> Zeros;
  for (const Argument &Parameter : Main->args())
    Zeros.push_back(Constant::getNullValue(Parameter.getType()));
  Function *Kernel =
      Function::Create(FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
                       Function::ExternalLinkage, MainKernel, *M);
  Kernel->setCallingConv(CallingConv::PTX_Kernel);
  B.SetInsertPoint(BasicBlock::Create(Context, "", Kernel));
  B.CreateStore(B.CreateCall(Main, Zeros), Kernel->getArg(0));
  B.CreateRetVoid();
  return textOf(*M);
}

} // namespace nvptxopt::fuzz
