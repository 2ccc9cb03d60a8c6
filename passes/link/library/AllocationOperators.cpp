#include "passes/link/library/AllocationOperators.h"
#include "passes/support/PassOptions.h"
#include "passes/utils/Calls.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

namespace {

struct DefaultForm {
  StringLiteral Name;
  /// This is spelled as hasSignature() reads it.
  StringLiteral Signature;
  /// The form passes its first argument on to this function.
  StringLiteral Callee;
};

} // namespace

/// These are the forms for arrays, and those of `delete` that take a size.
static constexpr DefaultForm Forwarding[] = {{"_Znam", "pz", "_Znwm"},
                                             {"_ZdaPvm", "vpz", "_ZdaPv"},
                                             {"_ZdaPv", "vp", "_ZdlPv"},
                                             {"_ZdlPvm", "vpz", "_ZdlPv"}};
static constexpr DefaultForm Basic[] = {{"_Znwm", "pz", "malloc"},
                                        {"_ZdlPv", "vp", "free"}};

bool isAllocationOperator(StringRef Name) {
  auto HasName = [&](const DefaultForm &Form) { return Form.Name == Name; };
  return any_of(Forwarding, HasName) || any_of(Basic, HasName);
}

static bool define(Module &M, const DefaultForm &Form,
                   const LinkOptions &Options) {
  Function *F = M.getFunction(Form.Name);
  if (!F || !F->isDeclaration() || F->use_empty() ||
      !hasSignature(*F->getFunctionType(), Form.Signature))
    return false;
  // The declaration's promises are not those of a function that calls another.
  F->setAttributes({});
  F->clearMetadata();
  F->setLinkage(Options.RequireDefinitions ? GlobalValue::InternalLinkage
                                           : GlobalValue::WeakAnyLinkage);
  IRBuilder<> Builder(BasicBlock::Create(M.getContext(), "", F));
  Type *Result = F->getReturnType(), *Pointer = Builder.getPtrTy();
  bool Frees = Result->isVoidTy();
  Value *Argument =
      coerce(Builder, F->getArg(0),
             Frees ? Pointer : Builder.getIntPtrTy(M.getDataLayout()),
             /*IsSigned=*/false);
  Value *Block =
      callLibrary(Builder, Form.Callee, Frees ? Result : Pointer, Argument);
  Builder.CreateRet(Frees ? nullptr : coerce(Builder, Block, Result));
  return true;
}

bool forwardAllocationOperator(Module &M, const LinkOptions &Options) {
  return any_of(Forwarding, [&](const DefaultForm &Form) {
    return define(M, Form, Options);
  });
}

bool defineAllocationOperators(Module &M, const LinkOptions &Options) {
  bool Changed = false;
  while (forwardAllocationOperator(M, Options))
    Changed = true;
  for (const DefaultForm &Form : Basic)
    Changed |= define(M, Form, Options);
  return Changed;
}

} // namespace nvptxopt
