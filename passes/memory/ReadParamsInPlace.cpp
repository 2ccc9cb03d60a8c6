// A copy of a parameter that is indexed at run time, or passed on, lives in
// local memory: each thread writes all of it before reading any, which can be
// fifty times slower than the kernel's work. Parameters cannot change, so reads
// of such a copy go to the parameter itself, here and in callees, and only the
// bytes that are edited stay behind. Copies of constants go the same way.

#include "passes/memory/CallPlans.h"
#include "passes/memory/LocalCopies.h"
#include "passes/memory/ParamAccess.h"
#include "passes/memory/PassDistances.h"
#include "passes/memory/Versions.h"
#include "passes/nvvm/Kernels.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Signature.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace nvptxopt {
namespace {

/// Each round peels one level of pointers to copies; real code has a few.
constexpr unsigned MaxRounds = 32;

/// One sweep from the kernels down to the leaves of the call graph.
class Sweep {
public:
  Sweep(Module &M, PassContext &Context)
      : Context(Context), Order(M), Walker(PointerWalker::of(Context)),
        Movable(M, Walker, Context),
        ConstantsHaveAddress(canAddressConstants(M, Context.options())) {}

  bool run();
  void explainCopies();

private:
  Function &prepareKernel(Function &Kernel);
  SmallVector<Function *> makeVersions(Function &F);
  void simplify(Function &F);
  bool removeCopies(Function &F);
  void noteChange(Function &F);
  void promoteSlots(Function &F);
  Origins originsIn(Function &F) {
    return {F, Walker, Context, ConstantsHaveAddress};
  }

  PassContext &Context;
  CallOrder Order;
  PointerWalker &Walker;
  WorthMoving Movable;
  const bool ConstantsHaveAddress;
  CopiedParams Copied;
  DenseMap<const Function *, std::vector<CallPlan>> PlansByCallee;
  /// Functions that take a slot apart into words, or put one together.
  SetVector<Function *> PassingWords;
  bool Changed = false;
};

} // namespace

static SmallVector<WeakVH> slotsOf(Function &F) {
  SmallVector<WeakVH> Slots;
  for (Instruction &I : instructions(F))
    if (isa<AllocaInst>(I) && sizeOfObject(I) && !I.isSwiftError())
      Slots.emplace_back(&I);
  return Slots;
}

void Sweep::noteChange(Function &F) {
  Context.invalidate(F);
  Changed = true;
}

void Sweep::promoteSlots(Function &F) {
  if (F.hasOptNone())
    return;
  // SROA may never finish with a pointer there that is its own operand.
  if (EliminateUnreachableBlocks(F))
    noteChange(F);
  Context.analyses().invalidate(
      F, SROAPass(SROAOptions::PreserveCFG).run(F, Context.analyses()));
}

/// Makes every parameter that matters a byval one that is never written.
Function &Sweep::prepareKernel(Function &Kernel) {
  // The back end aligns the two kinds of parameter alike only up to here.
  constexpr uint64_t MaxAlignment = 128;
  SmallVector<unsigned> Spilled;
  for (Argument &Param : Kernel.args())
    if (Copied.contains(&Kernel, Param.getArgNo()) &&
        Kernel.getDataLayout().getABITypeAlign(Param.getType()) <= MaxAlignment)
      Spilled.push_back(Param.getArgNo());
  Function *Result = &Kernel;
  if (!Spilled.empty() && directCallsTo(Kernel).empty()) {
    Context.invalidate(Kernel);
    Result = &makeByval(Kernel, Spilled);
    Changed = true;
  }
  for (Argument &Param : Result->args()) {
    if (!isPlainByval(Param))
      continue;
    PointerUses Uses = Walker.usesOf(Param);
    if (reasonToCopy(Param, Uses, Context.target())) {
      copyToLocal(Param, Uses);
      noteChange(*Result);
    }
  }
  return *Result;
}

/// Such a copy would count as an edit of all its bytes.
static bool dropCopiesOntoItself(const PointerUses &Uses) {
  SmallVector<Instruction *> Idle;
  for (const Access &Each : Uses.Accesses)
    if (auto *Transfer = dyn_cast<MemTransferInst>(&Each.instruction());
        Transfer && Each.Kind == Access::Write && !Transfer->isVolatile() &&
        Transfer->getRawSource()->getPointerOffsetFrom(
            Transfer->getRawDest(), Transfer->getDataLayout()) == 0)
      Idle.push_back(Transfer);
  for (Instruction *Transfer : Idle)
    Transfer->eraseFromParent();
  return !Idle.empty();
}

bool Sweep::removeCopies(Function &F) {
  Origins Sources = originsIn(F);
  SmallVector<WeakVH> Pending = slotsOf(F);
  unsigned Forwarded = 0;
  bool Shrunk = false;
  while (!Pending.empty()) {
    auto *Slot = cast_or_null<AllocaInst>(Pending.pop_back_val());
    if (!Slot)
      continue;
    LocalCopy Copy(*Slot, Walker, Sources);
    if (!Copy.Contents.holdsCopy())
      continue;
    if (dropCopiesOntoItself(Copy.Uses)) {
      Pending.emplace_back(Slot);
      Shrunk = true;
      continue;
    }
    // Copies of this copy are about to become copies of its source.
    SmallSetVector<Value *, 4> Affected;
    for (const Access &Each : Copy.Uses.Accesses)
      if (auto *Transfer = dyn_cast<MemTransferInst>(&Each.instruction()))
        Affected.insert(getUnderlyingObject(Transfer->getRawDest()));
    Affected.insert(Slot);
    unsigned Count = forwardReads(Copy, Sources, Walker);
    if (!Count)
      Count = forwardThroughLastSource(Copy, Sources);
    if (Count) {
      Forwarded += Count;
      append_range(Pending, make_filter_range(Affected, IsaPred<AllocaInst>));
    } else {
      Shrunk |= splitSlot(Copy);
    }
  }
  if (Forwarded)
    Context.remark(F, "reads of local copies that now go to the original: " +
                          Twine(Forwarded));
  return Forwarded || Shrunk;
}

void Sweep::simplify(Function &F) {
  if (isBuiltForDebugging(F))
    return;
  // Fields that reach registers may be pointers to further copies.
  for (unsigned Round = 0; Round != MaxRounds && removeCopies(F); ++Round) {
    noteChange(F);
    promoteSlots(F);
  }
  Origins Sources = originsIn(F);
  for (CallPlan &Plan : planCalls(F, Copied, Movable, Walker, Sources))
    PlansByCallee[Plan.Call->getCalledFunction()].push_back(std::move(Plan));
  // Scalar evolution takes a hundred kilobytes even for a small function.
  Context.invalidate(F);
}

/// Carries out the callers' plans. Returns the functions that now stand for
/// `F`.
SmallVector<Function *> Sweep::makeVersions(Function &F) {
  std::vector<CallPlan> Plans = std::move(PlansByCallee[&F]);
  SmallVector<Function *> Versions = {&F};
  if (Plans.empty() || Order.isMutuallyRecursive(F) || callsItself(F) ||
      any_of(F, [](BasicBlock &Block) {
        return Block.getTerminatingMustTailCall();
      }))
    return Versions;
  MapVector<CallForm, SmallVector<CallPlan *>, std::map<CallForm, unsigned>>
      Groups;
  for (CallPlan &Plan : Plans)
    Groups[Plan.Form].push_back(&Plan);

  for (auto &[Form, Group] : Groups) {
    SmallVector<CallInst *> Calls(
        map_range(Group, std::mem_fn(&CallPlan::Call)));
    ValueToValueMapTy Copies;
    bool IsLast = hasOnlyCalls(F, Calls.size());
    Function *Version = IsLast ? &F : cloneFor(F, Calls, Copies, Context);
    if (!Version)
      continue;
    makePrivate(*Version);
    Function &New = changeCallee(*Version, Form, Context);
    (IsLast ? Versions.front() : Versions.emplace_back()) = &New;
    bool InWords = any_of(Form, [](const ArgumentForm &Each) {
      return Each.Way == ArgumentForm::InWords;
    });
    for (CallPlan *Plan : Group) {
      Context.remark(*Plan->Call,
                     describe(New) +
                         (InWords ? " is passed a struct's members one by one"
                                  : " is passed an address instead of a copy"));
      if (InWords)
        PassingWords.insert_range(std::array{Plan->Call->getFunction(), &New});
      noteChange(*Plan->Call->getFunction());
      changeCaller(*Plan->Call, Form, Plan->Sources);
    }
    noteChange(New);
  }
  return Versions;
}

bool Sweep::run() {
  for (Function *F : Order.calleesFirst())
    if (!Order.isMutuallyRecursive(*F))
      Copied.examine(*F);
  for (Function *F : reverse(Order.calleesFirst())) {
    if (isKernel(*F) && !isBuiltForDebugging(*F))
      simplify(prepareKernel(*F));
    else
      for (Function *Version : makeVersions(*F))
        simplify(*Version);
  }
  // Only now, because plans hold on to the values of their callers.
  for (Function *F : PassingWords)
    promoteSlots(*F);
  return Changed;
}

/// The access that best explains why a copy is still there.
static Instruction *reasonToKeep(LocalCopy &Copy, Origins &Sources) {
  const Access *Reason = nullptr;
  auto Weight = [&](const Access &Each) {
    if (Each.Kind == Access::Write && !Sources.ofWrite(Each, Copy.Slot))
      return Each.Exact ? 2 : 3;
    return Each.Kind == Access::Escape ? 4 : int(Each.Kind == Access::Read);
  };
  for (const Access &Each : Copy.Uses.Accesses)
    if (!Reason || Weight(Each) > Weight(*Reason))
      Reason = &Each;
  return &Reason->instruction();
}

static void explainByvalArguments(Function &F, Origins &Sources,
                                  PassContext &Context) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      for (Use &Operand : Call->args())
        if (Call->isByValArgument(Operand.getOperandNo()) &&
            Sources.ofPointer(*Operand))
          Context.missed(I, "argument " + Twine(Operand.getOperandNo() + 1) +
                                " is still copied for " + describe(I));
}

void Sweep::explainCopies() {
  for (Function *F : reverse(Order.calleesFirst())) {
    Origins Sources = originsIn(*F);
    explainByvalArguments(*F, Sources, Context);
    for (Value *Slot : slotsOf(*F)) {
      LocalCopy Copy(*cast<AllocaInst>(Slot), Walker, Sources);
      if (!Copy.Contents.holdsCopy())
        continue;
      Instruction &Reason = *reasonToKeep(Copy, Sources);
      Context.missed(Reason, "a local copy of " +
                                 Twine(Copy.Contents.bytes().size()) +
                                 " bytes stays because of " + describe(Reason));
    }
  }
}

bool readParamsInPlace(Module &M, PassContext &Context) {
  // A changed callee may free a copy in its caller, which has had its turn.
  unsigned Round = 0;
  for (; Round != MaxRounds; ++Round) {
    bool Prepared = passDistances(M, Context);
    if (Prepared)
      Context.invalidateModule();
    if (!Sweep(M, Context).run() && !Prepared)
      break;
    Context.invalidateModule();
  }
  if (Context.remarksEnabled())
    Sweep(M, Context).explainCopies();
  return Round != 0;
}

} // namespace nvptxopt
