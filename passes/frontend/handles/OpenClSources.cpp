// With OpenCL's driver interface, a fetch names a variable or a parameter of
// its own kernel. Such a parameter is then opaque: it cannot also be loaded, to
// be kept in a stack slot or passed to a function.

#include "passes/frontend/handles/Expose.h"
#include "passes/frontend/handles/Handles.h"
#include "passes/frontend/handles/OpenClHandles.h"
#include "passes/nvvm/Kernels.h"
#include "passes/utils/DeleteUnused.h"
#include "passes/utils/Signature.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PassManager.h"

using namespace llvm;

namespace nvptxopt {

static constexpr StringLiteral Handle = "an image or a sampler";

static SmallVector<Value *> originsOfFetches(Module &M) {
  SmallPtrSet<Value *, 16> Seen;
  SmallVector<Value *> Origins;
  for (auto [Operand, Kind] : handleOperands(M))
    append_range(Origins, originsOf(**Operand, Seen));
  return Origins;
}

/// The kernel parameters that are fetched from, the handles in `Others`, and
/// all copies of them.
static SetVector<Value *>
fetchedParametersAndCopies(Module &M, ArrayRef<CallInst *> Others = {}) {
  SetVector<Value *> Found(from_range, Others);
  for (Value *Origin : originsOfFetches(M))
    if (auto *Param = dyn_cast<Argument>(Origin);
        Param && isKernel(*Param->getParent()))
      Found.insert(Param);
  for (size_t I = 0; I != Found.size(); ++I)
    for (User *Next : Found[I]->users())
      if (copiesOperand(*Next))
        Found.insert(Next);
  return Found;
}

static bool inlineHelpers(Module &M, PassContext &Context) {
  SmallVector<CallBase *> Calls;
  for (Value *Origin : originsOfFetches(M))
    if (auto *Param = dyn_cast<Argument>(Origin))
      append_range(Calls, directCallsTo(*Param->getParent()));
    else if (auto *Call = dyn_cast<CallBase>(Origin))
      Calls.push_back(Call);
  return inlineCalls(Calls, Handle, Context);
}

static bool exposeOtherUses(Module &M, PassContext &Context) {
  SmallVector<Use *> Uses;
  for (Value *Copy : fetchedParametersAndCopies(M))
    append_range(Uses, make_pointer_range(Copy->uses()));
  return exposeUses(Uses, Handle, Context);
}

/// A device function that fetches from its parameter has no form in PTX.
static bool retireHelpers(Module &M, PassContext &Context) {
  SmallSetVector<Function *, 4> Helpers;
  for (Value *Origin : originsOfFetches(M))
    if (auto *Param = dyn_cast<Argument>(Origin))
      if (Function *F = Param->getParent();
          !isKernel(*F) && F->use_empty() && !F->isDeclarationForLinker() &&
          (Context.options().WritesPtx || F->isDiscardableIfUnused()))
        Helpers.insert(F);
  for (Function *Helper : Helpers) {
    if (Helper->isDiscardableIfUnused() ||
        Context.options().Link.RequireDefinitions) {
      Context.remark(*Helper, "is removed, because only a kernel can fetch "
                              "from its parameter");
      Helper->eraseFromParent();
      continue;
    }
    Context.warning(*Helper, "with OpenCL's driver interface only a kernel can "
                             "fetch from its parameter, so this function is "
                             "not exported; compile it with its callers");
    Helper->setLinkage(GlobalValue::AvailableExternallyLinkage);
    Helper->setComdat(nullptr);
  }
  return !Helpers.empty();
}

/// No place is safe for the cast of a pointer to a handle: the back end copies
/// it between blocks at -O0, and merges several in a phi at -O3. The `.param`
/// is declared by its annotation, whatever its type.
static bool retypeParameters(Module &M, PassContext &Context) {
  Annotations Known(M);
  MapVector<Function *, Signature> Wanted;
  for (Value *Origin : originsOfFetches(M)) {
    auto *Param = dyn_cast<Argument>(Origin);
    if (!Param || !Param->getType()->isPointerTy() || Param->hasByValAttr() ||
        !Known.isHandle(*Param))
      continue;
    Function &F = *Param->getParent();
    if (!isKernel(F) || !directCallsTo(F).empty())
      continue;
    Context.remark(*Param, describe(*Param) + " becomes a 64-bit handle");
    Wanted.try_emplace(&F, *F.getFunctionType())
        .first->second.Params[Param->getArgNo()] =
        Type::getInt64Ty(M.getContext());
  }
  for (auto &[Kernel, New] : Wanted) {
    Context.analyses().clear(*Kernel, Kernel->getName());
    changeSignature(*Kernel, New,
                    [](IRBuilderBase &Builder, Value *V, Type *To) {
                      return Builder.CreateIntToPtr(V, To);
                    });
  }
  return !Wanted.empty();
}

bool exposeHandleSources(Module &M, PassContext &Context) {
  bool Changed = false;
  while (inlineHelpers(M, Context) || exposeOtherUses(M, Context) ||
         retireHelpers(M, Context))
    Changed = true;
  return retypeParameters(M, Context) || Changed;
}

void removeDeadHandleCopies(Module &M) {
  SetVector<Value *> Copies = fetchedParametersAndCopies(M, handleCalls(M));
  SmallVector<Instruction *> Steps;
  for (Value *Copy : reverse(Copies))
    if (auto *Step = dyn_cast<Instruction>(Copy))
      Steps.push_back(Step);
  deleteUnused(Steps);
}

} // namespace nvptxopt
