// A callee that compares two of its parameters may see where they point, so
// neither could be moved. Given one pointer and a distance, it compares
// pointers into one object, which tells it nothing about the object's address.
// The same goes for a caller that compares a result with its argument.

#include "passes/memory/PassDistances.h"
#include "passes/memory/CopiedParams.h"
#include "passes/memory/Versions.h"
#include "passes/memory/WorthMoving.h"
#include "passes/utils/Signature.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace nvptxopt {

namespace {

class RangePasser {
public:
  RangePasser(Module &M, PassContext &Context)
      : Context(Context), Walker(PointerWalker::of(Context)),
        Movable(M, Walker, Context) {}

  /// Each changes the first parameter that some calls allow, and returns
  /// whether there was one.
  bool replaceEnd(Function &F);
  bool replaceResult(Function &F);

private:
  using Calls = SmallVector<CallInst *>;

  Calls callsThatLend(Argument &Start,
                      function_ref<bool(CallInst &)> Qualifies);
  bool mayBeBound(Argument &Param);
  bool isSourceOfResults(Argument &Param);
  bool useDistance(Argument &Start, const Calls &Chosen, const Signature &New);

  PassContext &Context;
  PointerWalker &Walker;
  WorthMoving Movable;
};

} // namespace

static bool isPlainPointer(const Argument &Param) {
  return Param.getType() == PointerType::get(Param.getContext(), 0) &&
         !Param.hasPointeeInMemoryValueAttr() && !Param.hasSwiftErrorAttr();
}

/// The calls that give `Start` a pointer which is worth moving.
RangePasser::Calls
RangePasser::callsThatLend(Argument &Start,
                           function_ref<bool(CallInst &)> Qualifies) {
  Calls Found;
  for (CallBase *Each : directCallsTo(*Start.getParent()))
    if (auto *Call = dyn_cast<CallInst>(Each);
        Call && redirectableCallee(*Call) &&
        !Call->getAttributes().hasParamAttr(Start.getArgNo(),
                                            Attribute::ByVal) &&
        !isBuiltForDebugging(*Call->getFunction()) &&
        Movable.contains(*Call->getArgOperand(Start.getArgNo())) &&
        Qualifies(*Call))
      Found.push_back(Call);
  return Found;
}

/// Whether comparisons, here or in callees, may be all that holds `Param` back.
bool RangePasser::mayBeBound(Argument &Param) {
  PointerUses Uses = Walker.usesOf(Param);
  return Uses.firstWrite() && all_of(Uses.Accesses, [](const Access &Each) {
           Instruction &I = Each.instruction();
           auto *Call = dyn_cast<CallInst>(&I);
           return Each.Kind != Access::Write &&
                  (Each.Kind != Access::Escape ||
                   isa<ICmpInst, PtrToIntInst, ReturnInst>(I) ||
                   (Call && redirectableCallee(*Call)));
         });
}

bool RangePasser::isSourceOfResults(Argument &Param) {
  PointerUses Uses = Walker.usesOf(Param);
  return all_of(*Param.getParent(), [&](BasicBlock &Block) {
    auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
    return !Return || Uses.isOwn(*Return->getReturnValue());
  });
}

/// Gives `Chosen` a version of their callee in which the one pointer that `New`
/// makes an integer is its distance from `Start`.
bool RangePasser::useDistance(Argument &Start, const Calls &Chosen,
                              const Signature &New) {
  unsigned Position = Start.getArgNo();
  Function *F = Start.getParent();
  ValueToValueMapTy Copies;
  if (!hasOnlyCalls(*F, Chosen.size()))
    F = cloneFor(*F, Chosen, Copies, Context);
  if (!F)
    return false;
  auto Convert = [](IRBuilderBase &Builder, Value *Base, Value *V, Type *To) {
    if (To->isPointerTy())
      return Builder.CreatePtrAdd(Base, V);
    Value *Address = Builder.CreatePtrToInt(Base, To);
    return Builder.CreateSub(Builder.CreatePtrToInt(V, To), Address);
  };
  // What was promised of the start alone need not hold for the other too.
  auto ForgetStart = [&](auto &Holder) {
    Holder.setAttributes(Holder.getAttributes().removeParamAttributes(
        Holder.getContext(), Position));
  };
  makePrivate(*F);
  ForgetStart(*F);
  Context.invalidate(*F);
  Function &Version =
      changeSignature(*F, New, [&](IRBuilderBase &Builder, Value *V, Type *To) {
        Function &Callee = *Builder.GetInsertBlock()->getParent();
        return Convert(Builder, Callee.getArg(Position), V, To);
      });
  for (CallInst *Call : Chosen) {
    Context.remark(*Call, describe(Version) +
                              " uses a distance instead of a second pointer");
    Context.invalidate(*Call->getFunction());
    ForgetStart(*Call);
    changeCall(*Call, New, [&](IRBuilderBase &Builder, Value *V, Type *To) {
      return Convert(Builder, Call->getArgOperand(Position), V, To);
    });
  }
  return true;
}

bool RangePasser::replaceEnd(Function &F) {
  for (auto [Start, End] :
       zip(F.args(), drop_begin(F.args(), !F.arg_empty()))) {
    if (!isPlainPointer(Start) || !isPlainPointer(End))
      continue;
    unsigned Last = End.getArgNo();
    Calls Chosen = callsThatLend(Start, [&](CallInst &Call) {
      return !Call.isByValArgument(Last) &&
             getUnderlyingObject(Call.getArgOperand(Last - 1)) ==
                 getUnderlyingObject(Call.getArgOperand(Last));
    });
    if (Chosen.empty() || !mayBeBound(Start) || !mayBeBound(End))
      continue;
    Signature New(*F.getFunctionType());
    New.Params[Last] = F.getDataLayout().getIntPtrType(F.getContext());
    return useDistance(Start, Chosen, New);
  }
  return false;
}

bool RangePasser::replaceResult(Function &F) {
  auto ShowsResult = [&](CallInst &Call) {
    return any_of(Walker.usesOf(Call).Accesses, [](const Access &Each) {
      return Each.Kind == Access::Escape;
    });
  };
  for (Argument &Start : F.args()) {
    if (!isPlainPointer(Start) || F.getReturnType() != Start.getType())
      continue;
    Calls Chosen = callsThatLend(Start, ShowsResult);
    if (Chosen.empty() || !isSourceOfResults(Start))
      continue;
    Signature New(*F.getFunctionType());
    New.Result = F.getDataLayout().getIntPtrType(F.getContext());
    return useDistance(Start, Chosen, New);
  }
  return false;
}

bool passDistances(Module &M, PassContext &Context) {
  CallOrder Order(M);
  RangePasser Passer(M, Context);
  bool Changed = false;
  for (Function *F : reverse(Order.calleesFirst()))
    if (!Order.isMutuallyRecursive(*F) && !isBuiltForDebugging(*F) &&
        !callsItself(*F))
      Changed |= Passer.replaceEnd(*F) || Passer.replaceResult(*F);
  return Changed;
}

} // namespace nvptxopt
