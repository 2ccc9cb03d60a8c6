// A pointer that a callee compares with another parameter counts as escaped, so
// neither argument could be forwarded. Given one pointer and a distance, the
// callee compares pointers into one object, which reveals nothing about the
// object's address. The same goes for a caller that compares a result with its
// argument.
//
//   call i32 @sum(ptr %begin, ptr %end)                ; before
//   call i32 @sum(ptr %begin, i64 %distance)           ; after

#include "passes/memory/PassDistances.h"
#include "passes/memory/CopiedParams.h"
#include "passes/memory/ForwardingCandidates.h"
#include "passes/memory/Specialization.h"
#include "passes/utils/Signature.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace nvptxopt {

namespace {

class DistancePasser {
public:
  DistancePasser(Module &M, PassContext &Context)
      : Context(Context), Walker(PointerWalker::of(Context)),
        Candidates(M, Walker, Context) {}

  /// Each changes the first parameter that some calls allow, and returns
  /// whether there was one.
  bool replaceEnd(Function &F);
  bool replaceResult(Function &F);

private:
  using Calls = SmallVector<CallInst *>;

  Calls callsPassingCandidate(Argument &Start,
                              function_ref<bool(CallInst &)> Qualifies);
  bool isOnlyComparedOrRead(Argument &Param);
  bool isSourceOfResults(Argument &Param);
  bool useDistance(Argument &Start, const Calls &Chosen, const Signature &New);

  PassContext &Context;
  PointerWalker &Walker;
  ForwardingCandidates Candidates;
};

} // namespace

static bool isPlainPointer(const Argument &Param) {
  return Param.getType() == PointerType::get(Param.getContext(), 0) &&
         !Param.hasPointeeInMemoryValueAttr() && !Param.hasSwiftErrorAttr();
}

/// The calls that pass a forwarding candidate as `Start`, and that qualify.
DistancePasser::Calls DistancePasser::callsPassingCandidate(
    Argument &Start, function_ref<bool(CallInst &)> Qualifies) {
  Calls Found;
  for (CallBase *Each : directCallsTo(*Start.getParent()))
    if (auto *Call = dyn_cast<CallInst>(Each);
        Call && redirectableCallee(*Call) &&
        !Call->getAttributes().hasParamAttr(Start.getArgNo(),
                                            Attribute::ByVal) &&
        !isBuiltForDebugging(*Call->getFunction()) &&
        Candidates.contains(*Call->getArgOperand(Start.getArgNo())) &&
        Qualifies(*Call))
      Found.push_back(Call);
  return Found;
}

/// Whether `Param` escapes, but perhaps only by comparisons, here or in
/// callees.
bool DistancePasser::isOnlyComparedOrRead(Argument &Param) {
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

bool DistancePasser::isSourceOfResults(Argument &Param) {
  PointerUses Uses = Walker.usesOf(Param);
  return all_of(*Param.getParent(), [&](BasicBlock &Block) {
    auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
    return !Return || Uses.isOwn(*Return->getReturnValue());
  });
}

/// Gives `Chosen` a version of their callee in which the one pointer that `New`
/// makes an integer is its distance from `Start`.
bool DistancePasser::useDistance(Argument &Start, const Calls &Chosen,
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
  // The second pointer is now derived from the first, so the first's
  // attributes, such as noalias or readonly, need not hold.
  auto ForgetStart = [&](auto &Holder) {
    Holder.setAttributes(Holder.getAttributes().removeParamAttributes(
        Holder.getContext(), Position));
  };
  internalizeIfInline(*F);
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

bool DistancePasser::replaceEnd(Function &F) {
  for (auto [Start, End] :
       zip(F.args(), drop_begin(F.args(), !F.arg_empty()))) {
    if (!isPlainPointer(Start) || !isPlainPointer(End))
      continue;
    unsigned Last = End.getArgNo();
    Calls Chosen = callsPassingCandidate(Start, [&](CallInst &Call) {
      return !Call.isByValArgument(Last) &&
             getUnderlyingObject(Call.getArgOperand(Last - 1)) ==
                 getUnderlyingObject(Call.getArgOperand(Last));
    });
    if (Chosen.empty() || !isOnlyComparedOrRead(Start) ||
        !isOnlyComparedOrRead(End))
      continue;
    Signature New(*F.getFunctionType());
    New.Params[Last] = F.getDataLayout().getIntPtrType(F.getContext());
    return useDistance(Start, Chosen, New);
  }
  return false;
}

bool DistancePasser::replaceResult(Function &F) {
  auto ResultEscapes = [&](CallInst &Call) {
    return any_of(Walker.usesOf(Call).Accesses, [](const Access &Each) {
      return Each.Kind == Access::Escape;
    });
  };
  for (Argument &Start : F.args()) {
    if (!isPlainPointer(Start) || F.getReturnType() != Start.getType())
      continue;
    Calls Chosen = callsPassingCandidate(Start, ResultEscapes);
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
  DistancePasser Passer(M, Context);
  bool Changed = false;
  for (Function *F : reverse(Order.calleesFirst()))
    if (!Order.isMutuallyRecursive(*F) && !isBuiltForDebugging(*F) &&
        !namesItself(*F))
      Changed |= Passer.replaceEnd(*F) || Passer.replaceResult(*F);
  return Changed;
}

} // namespace nvptxopt
