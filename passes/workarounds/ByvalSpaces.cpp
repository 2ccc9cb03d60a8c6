// The back end takes every byval pointer for generic: the caller's source, and
// the address that the callee gets for its copy. So they are made generic. In
// PTX the parameter is only its bytes, and does not change.

#include "passes/analysis/Addresses.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/nvvm/Kernels.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Interfaces.h"
#include "passes/utils/Signature.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace nvptxopt {

static Signature withGenericByval(const FunctionType &Present,
                                  function_ref<bool(unsigned)> IsByval) {
  Signature New(Present);
  for (auto [Index, Param] : enumerate(New.Params))
    if (IsByval(Index))
      Param = PointerType::getUnqual(Present.getContext());
  return New;
}

/// Moves the users of a cast from the generic space to its source. Returns one
/// that cannot be moved, or null.
static Instruction *bypass(AddrSpaceCastInst &First) {
  Instruction *Obstacle = nullptr;
  SmallVector<AddrSpaceCastInst *> Pending{&First};
  while (!Pending.empty()) {
    AddrSpaceCastInst *Cast = Pending.pop_back_val();
    Value *Generic = Cast->getPointerOperand();
    for (Use &Pointer : make_early_inc_range(Cast->uses())) {
      auto *I = cast<Instruction>(Pointer.getUser());
      if (is_contained(addressesOf(*I), &Pointer)) {
        setAddress(Pointer, *Generic);
      } else if (isa<AddrSpaceCastInst>(I) &&
                 I->getType() == Generic->getType()) {
        I->replaceAllUsesWith(Generic);
        I->eraseFromParent();
      } else if (auto *Step = dyn_cast<GetElementPtrInst>(I);
                 Step && Step->getType() == Cast->getType()) {
        IRBuilder<> Builder(Step);
        Value *Moved = Builder.CreateGEP(Step->getSourceElementType(), Generic,
                                         SmallVector<Value *>(Step->indices()),
                                         "", Step->getNoWrapFlags());
        Moved->takeName(Step);
        Pending.push_back(
            Builder.Insert(new AddrSpaceCastInst(Moved, Step->getType())));
        Step->replaceAllUsesWith(Pending.back());
        Step->eraseFromParent();
      } else {
        Obstacle = I;
      }
    }
    SmallVector<DbgVariableRecord *> Records;
    findDbgUsers(Cast, Records);
    for (DbgVariableRecord *Record : Records)
      Record->replaceVariableLocationOp(Cast, Generic);
    if (Cast->use_empty())
      Cast->eraseFromParent();
  }
  return Obstacle;
}

/// Whether the memory passes can put the parameter's bytes in that space.
static bool canLieIn(unsigned Space, const Argument &Param) {
  return Space == ADDRESS_SPACE_PARAM ||
         (Space == ADDRESS_SPACE_LOCAL && !isGridConstant(Param));
}

static bool makeParametersGeneric(Function &F, PassContext &Context) {
  FunctionType &Present = *F.getFunctionType();
  Signature New = withGenericByval(
      Present, [&](unsigned Index) { return F.getArg(Index)->hasByValAttr(); });
  if (New == Signature(Present))
    return false;
  for (auto [Param, Generic] : zip(F.args(), New.Params))
    if (Param.getType() != Generic)
      Context.remark(Param, describe(Param) + " is byval, and is made generic");

  SmallVector<AddrSpaceCastInst *> Casts;
  changeSignature(F, New, [&](IRBuilderBase &Builder, Value *Param, Type *To) {
    return Casts.emplace_back(Builder.Insert(new AddrSpaceCastInst(Param, To)));
  });
  for (AddrSpaceCastInst *Cast : Casts) {
    auto &Param = *cast<Argument>(Cast->getPointerOperand());
    unsigned Space = addressSpaceOf(*Cast);
    if (Instruction *Obstacle = bypass(*Cast);
        Obstacle && !canLieIn(Space, Param))
      Context.error(*Obstacle,
                    describe(Param) +
                        " is byval, so it has no address in address space " +
                        Twine(Space) + " for " + describe(*Obstacle) +
                        "; make it a generic pointer");
  }
  return true;
}

static bool makeArgumentsGeneric(CallBase &Call, PassContext &Context) {
  FunctionType &Present = *Call.getFunctionType();
  Signature New = withGenericByval(
      Present, [&](unsigned Index) { return Call.isByValArgument(Index); });
  if (New == Signature(Present))
    return false;
  Context.remark(Call, "byval arguments are read through generic pointers");
  changeCall(Call, New, [](IRBuilderBase &Builder, Value *V, Type *To) {
    return Builder.CreateAddrSpaceCast(V, To);
  });
  return true;
}

bool makeByvalGeneric(Module &M, PassContext &Context) {
  return isWorkaroundOn(Context.options(), "byval-spaces") &&
         rewriteInterfaces(
             M,
             [&](CallBase &Call) {
               return makeArgumentsGeneric(Call, Context);
             },
             [&](Function &F) { return makeParametersGeneric(F, Context); });
}

} // namespace nvptxopt
