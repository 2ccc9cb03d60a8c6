// A copy of a parameter that is indexed at run time, or passed on, lives in
// local memory: each thread writes all of it before reading any, which can be
// fifty times slower than the kernel's work. SROA cannot promote such an
// alloca, and memcpyopt forwards it only if it is written once. Parameters and
// constants are immutable, so this pass forwards reads of a copy to its source,
// here and in callees, and only the bytes that are overwritten ("edited") stay
// behind.
//
//   define ptx_kernel void @k(ptr byval(%P) %p, i64 %i) {   ; before
//     %q = alloca %P
//     call void @llvm.memcpy(ptr %q, ptr %p, i64 352, i1 false)
//     %e = getelementptr float, ptr %q, i64 %i
//     %v = load float, ptr %e
//
//     %offset = mul i64 %i, 4                               ; after
//     %e = getelementptr i8, ptr %p, i64 %offset
//     %v = load float, ptr %e
//
// The pass repeats these steps until nothing changes:
//
// 1. Callees that compare two pointers into one copy take a pointer and a
//    distance instead, so that the address no longer escapes (PassDistances).
// 2. Bottom-up, it finds the parameters that callees would copy (CopiedParams).
// 3. Top-down, for each function:
//    a. It makes the specialisations that its callers planned, which take an
//       address or a struct's members instead of a copy (PassByAddress).
//    b. For each alloca, a reaching-definitions search says which bytes are a
//       copy of which source at each read (Origins, CopyContents). Those reads
//       are forwarded (ForwardReads, LastSource).
//    c. It partitions what is left of the alloca (SplitSlot), and runs SROA.
//    d. It plans specialisations for its own calls (CallPlans).

#include "passes/memory/CallPlans.h"
#include "passes/memory/LocalCopies.h"
#include "passes/memory/ParamAccess.h"
#include "passes/memory/PassDistances.h"
#include "passes/memory/Specialization.h"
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

/// Each round forwards one level of copies that hold pointers to other copies.
/// Real code has only a few levels.
constexpr unsigned MaxRounds = 32;

/// One sweep from the kernels down to the leaves of the call graph.
class TopDownSweep {
public:
  TopDownSweep(Module &M, PassContext &Context)
      : Context(Context), Order(M), Walker(PointerWalker::of(Context)),
        Candidates(M, Walker, Context),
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
  ForwardingCandidates Candidates;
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

void TopDownSweep::noteChange(Function &F) {
  Context.invalidate(F);
  Changed = true;
}

void TopDownSweep::promoteSlots(Function &F) {
  if (F.hasOptNone())
    return;
  // In unreachable code a pointer may be its own operand, and SROA then hangs.
  if (EliminateUnreachableBlocks(F))
    noteChange(F);
  Context.analyses().invalidate(
      F, SROAPass(SROAOptions::PreserveCFG).run(F, Context.analyses()));
}

/// Turns a kernel's spilled aggregate parameters into byval ones, and moves the
/// writes of byval parameters to copies, so that all are immutable sources.
Function &TopDownSweep::prepareKernel(Function &Kernel) {
  // Beyond this, the back end aligns aggregate and byval parameters
  // differently.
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

/// Erases each memcpy or memmove whose source is its destination, which would
/// otherwise count as an edit of all its bytes.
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

bool TopDownSweep::removeCopies(Function &F) {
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

void TopDownSweep::simplify(Function &F) {
  if (isBuiltForDebugging(F))
    return;
  // Fields that reach registers may be pointers to further copies.
  for (unsigned Round = 0; Round != MaxRounds && removeCopies(F); ++Round) {
    noteChange(F);
    promoteSlots(F);
  }
  Origins Sources = originsIn(F);
  for (CallPlan &Plan : planCalls(F, Copied, Candidates, Walker, Sources))
    PlansByCallee[Plan.Call->getCalledFunction()].push_back(std::move(Plan));
  // Scalar evolution takes a hundred kilobytes even for a small function.
  Context.invalidate(F);
}

/// Carries out the callers' plans. Returns the functions that now stand for
/// `F`.
SmallVector<Function *> TopDownSweep::makeVersions(Function &F) {
  std::vector<CallPlan> Plans = std::move(PlansByCallee[&F]);
  SmallVector<Function *> Versions = {&F};
  if (Plans.empty() || Order.isMutuallyRecursive(F) || namesItself(F) ||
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
    internalizeIfInline(*Version);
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

bool TopDownSweep::run() {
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
  // SROA could not run earlier, because plans refer to their callers' values.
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

void TopDownSweep::explainCopies() {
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
  // Specialising a callee may make a copy removable in a caller that the sweep
  // has already visited, so it is repeated.
  unsigned Round = 0;
  for (; Round != MaxRounds; ++Round) {
    bool Prepared = passDistances(M, Context);
    if (Prepared)
      Context.invalidateModule();
    if (!TopDownSweep(M, Context).run() && !Prepared)
      break;
    Context.invalidateModule();
  }
  if (Context.remarksEnabled())
    TopDownSweep(M, Context).explainCopies();
  return Round != 0;
}

} // namespace nvptxopt
