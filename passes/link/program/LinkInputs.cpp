#include "passes/link/program/LinkInputs.h"
#include "passes/link/program/ModuleFlags.h"
#include "passes/support/PassContext.h"

#include "llvm/IR/Constants.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

namespace nvptxopt {

static std::string fileOf(const GlobalValue &Symbol) {
  return "'" + Symbol.getParent()->getModuleIdentifier() + "'";
}

static bool isOnlyDefinition(const GlobalValue &Symbol) {
  return Symbol.hasExternalLinkage() && !Symbol.isDeclaration();
}

static Error checkPair(const GlobalValue &A, const GlobalValue &B) {
  if (isOnlyDefinition(A) && isOnlyDefinition(B) &&
      !(A.hasComdat() && B.hasComdat()))
    return createStringError("duplicate symbol " + describe(A) +
                             ": defined in both " + fileOf(A) + " and " +
                             fileOf(B));
  bool IsFunction = A.getValueType()->isFunctionTy();
  if (IsFunction != B.getValueType()->isFunctionTy())
    return createStringError(
        describe(A) + " is a function in " + fileOf(IsFunction ? A : B) +
        " but a variable in " + fileOf(IsFunction ? B : A));
  return Error::success();
}

/// LLVM's linker would stop at the first clash, and name no file.
static Error checkSymbols(ArrayRef<Module *> Modules) {
  StringMap<const GlobalValue *> Strongest;
  Error Clashes = Error::success();
  for (const Module *M : Modules)
    for (const GlobalValue &Symbol : M->global_values()) {
      if (Symbol.hasLocalLinkage() || !Symbol.hasName())
        continue;
      const GlobalValue *&Known = Strongest[Symbol.getName()];
      if (Known)
        Clashes = joinErrors(std::move(Clashes), checkPair(*Known, Symbol));
      if (!Known || (isOnlyDefinition(Symbol) && !isOnlyDefinition(*Known)))
        Known = &Symbol;
    }
  return Clashes;
}

/// The linker drops what nothing uses yet, such as a static kernel or a
/// linkonce body whose caller comes later. This variable uses all of it.
static constexpr StringLiteral AnchorName = "nvptx.link.anchor";

static void addAnchor(Module &M) {
  PointerType *Generic = PointerType::get(M.getContext(), 0);
  SmallVector<Constant *> Kept;
  for (GlobalValue &Symbol : M.global_values())
    if (Symbol.hasLinkOnceLinkage() ||
        (Symbol.hasLocalLinkage() && !Symbol.hasComdat()))
      Kept.push_back(ConstantExpr::getPointerCast(&Symbol, Generic));
  auto *Type = ArrayType::get(Generic, Kept.size());
  new GlobalVariable(M, Type, true, GlobalValue::ExternalLinkage,
                     ConstantArray::get(Type, Kept), AnchorName);
}

Expected<std::unique_ptr<Module>> linkInputs(std::vector<Input> Inputs) {
  assert(!Inputs.empty() && "there must be an input to link into");
  assert(all_of(Inputs,
                [&](const Input &In) {
                  return In.IR->getDataLayout() ==
                         Inputs.front().IR->getDataLayout();
                }) &&
         "the inputs must be for one target");
  SmallVector<Module *> Modules;
  for (const Input &In : Inputs)
    Modules.push_back(In.IR.get());
  if (Error Clashes = checkSymbols(Modules))
    return Clashes;
  if (Error Conflicts = reconcileModuleFlags(Modules))
    return Conflicts;

  std::unique_ptr<Module> Program = std::move(Inputs.front().IR);
  Linker Link(*Program);
  for (Input &In : drop_begin(Inputs)) {
    std::string Name = In.IR->getModuleIdentifier();
    addAnchor(*In.IR);
    if (Link.linkInModule(std::move(In.IR)))
      return createFileError(
          Name, createStringError("cannot be linked to the inputs before it"));
    Program->getNamedGlobal(AnchorName)->eraseFromParent();
  }
  for (const GlobalValue &Symbol : Program->global_values())
    Symbol.removeDeadConstantUsers();
  return Program;
}

} // namespace nvptxopt
