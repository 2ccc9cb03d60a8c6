// A generic access must find its address space at run time, and cannot use the
// read-only cache. LLVM's InferAddressSpaces works within one function, and
// only through address arithmetic. This pass proves address spaces across
// calls, returns, memory and integers, and rewrites the accesses. Signatures
// stay, so a test for null keeps its meaning.
//
//   define internal float @get(ptr %p) {    ; every caller passes shared memory
//     %v = load float, ptr %p                          ; before
//
//     %s = addrspacecast ptr %p to ptr addrspace(3)    ; after
//     %v = load float, ptr addrspace(3) %s
//
// 1. Bottom-up, SpaceAnalysis summarises each function: the space of each
//    access, call argument and result, in terms of the function's own inputs.
//    SpaceFact.h describes the lattice.
// 2. Top-down, the calls of each function are grouped by the spaces that they
//    pass. A group whose spaces decide an access gets a specialisation, unless
//    it is the only group and no other module can call the function. The
//    summary is then evaluated for the group, the accesses are rewritten, and
//    the spaces of the function's own calls are recorded.
// 3. If an inline function has become internal, its body can now be trusted,
//    and the pass starts again.

#include "passes/analysis/Addresses.h"
#include "passes/memory/PointerRebuilder.h"
#include "passes/memory/SpaceAnalysis.h"
#include "passes/memory/Specialization.h"
#include "passes/support/PassContext.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace nvptxopt {
namespace {

/// The space of each input of a function, for some of its calls.
using InputSpaces = std::vector<unsigned>;
using CallGroups = MapVector<InputSpaces, SmallVector<CallInst *>,
                             std::map<InputSpaces, unsigned>>;

class Propagation {
public:
  Propagation(Module &M, PassContext &Context) : Order(M), Context(Context) {}
  void run();

  bool Changed = false;
  /// Whether an inline function became internal, so that its body can be
  /// trusted.
  bool MayLearnMore = false;

private:
  uint64_t inputsThatMatter(const FunctionSpaces &Known,
                            const InputSpaces *Given) const;
  void specialize(Function &F);
  void rewrite(Function &F, Function &Version, const InputSpaces &Given,
               ValueToValueMapTy &Copies);
  void recordCall(CallInst &Call, ArrayRef<SpaceFact> Arguments,
                  const InputSpaces &Given);
  void explainGeneric(Function &F, const InputSpaces &Given);

  CallOrder Order;
  PassContext &Context;
  ModuleSpaces Facts;
  /// The inputs that could decide an access, here or in a callee.
  DenseMap<const Function *, uint64_t> Useful;
  DenseMap<const Function *, CallGroups> Calls;
};

} // namespace

/// The specific space of `Fact` when the inputs are as given, or else generic.
static unsigned resolve(const SpaceFact &Fact, const InputSpaces &Given) {
  unsigned Space = Fact.Space;
  for (auto [Bit, Input] : enumerate(Given))
    if (Fact.Inputs >> Bit & 1)
      Space = joinSpaces(Space, Input);
  return Space == ADDRESS_SPACE_PARAM ? unsigned(SpaceFact::Overdefined)
                                      : Space;
}

/// Whether PTX has this access for the space.
static bool existsIn(unsigned Space, const Use &Address) {
  auto &I = *cast<Instruction>(Address.getUser());
  if (Space == ADDRESS_SPACE_GLOBAL || Space == ADDRESS_SPACE_SHARED)
    return true;
  if (Space == ADDRESS_SPACE_SHARED_CLUSTER)
    return isa<LoadInst, StoreInst>(I) && !I.isAtomic() &&
           I.getModule()->getTargetTriple().isArch64Bit();
  // PTX has no local atomics either, but knowing the space lets them become
  // plain.
  if (I.isVolatile() || isMatrixAccess(I))
    return false;
  bool IsRead =
      isa<LoadInst>(I) || (isa<CallInst>(I) && Address.getOperandNo() == 1);
  return Space == ADDRESS_SPACE_LOCAL ||
         (Space == ADDRESS_SPACE_CONST && IsRead && !I.isAtomic());
}

/// Returns the inputs that could decide the space of an access, one bit each.
/// With `Given`, only those count that do decide one.
uint64_t Propagation::inputsThatMatter(const FunctionSpaces &Known,
                                       const InputSpaces *Given) const {
  uint64_t Inputs = 0;
  for (auto &[Address, Fact] : Known.Accesses)
    if (!Given || existsIn(resolve(Fact, *Given), *Address))
      Inputs |= Fact.Inputs;
  for (auto &[Call, Arguments] : Known.Calls)
    for (auto [Bit, Fact] : enumerate(Arguments))
      if (Useful.lookup(Call->getCalledFunction()) >> Bit & 1 &&
          (!Given || SpaceFact{resolve(Fact, *Given)}.isSpecific()))
        Inputs |= Fact.Inputs;
  return Inputs;
}

void Propagation::recordCall(CallInst &Call, ArrayRef<SpaceFact> Arguments,
                             const InputSpaces &Given) {
  Function *Callee = Call.getCalledFunction();
  InputSpaces Passed(Arguments.size(), SpaceFact::Overdefined);
  for (auto [Bit, Fact] : enumerate(Arguments))
    if (Useful.lookup(Callee) >> Bit & 1)
      Passed[Bit] = resolve(Fact, Given);
  Calls[Callee][Passed].push_back(&Call);
}

void Propagation::explainGeneric(Function &F, const InputSpaces &Given) {
  const FunctionSpaces &Known = Facts.at(&F);
  for (auto &[Address, Fact] : Known.Accesses) {
    if (Fact.Space == ADDRESS_SPACE_PARAM ||
        resolve(Fact, Given) != SpaceFact::Overdefined)
      continue;
    const Value *Cause = Fact.Cause;
    for (auto [Bit, Input] : enumerate(Known.Inputs))
      if (Fact.Inputs >> Bit & 1 &&
          (!Cause || Given[Bit] == SpaceFact::Overdefined))
        Cause = F.getArg(Input.Position);
    Context.missed(*Address->getUser(),
                   "the access stays generic because of " + describe(*Cause));
  }
}

/// `Version` is `F`, or the copy of it that `Copies` describes.
void Propagation::rewrite(Function &F, Function &Version,
                          const InputSpaces &Given, ValueToValueMapTy &Copies) {
  auto InVersion = [&](Value *I) {
    return cast<Instruction>(&Version == &F ? I : &*Copies.lookup(I));
  };
  const FunctionSpaces &Known = Facts.at(&F);
  if (Context.remarksEnabled())
    explainGeneric(F, Given);
  for (auto &[Call, Arguments] : Known.Calls)
    recordCall(*cast<CallInst>(InVersion(Call)), Arguments, Given);

  std::map<unsigned, SmallVector<Use *>> BySpace;
  for (auto &[Address, Fact] : Known.Accesses)
    if (unsigned Space = resolve(Fact, Given);
        (Fact.IsOpaque || Space == ADDRESS_SPACE_SHARED_CLUSTER) &&
        existsIn(Space, *Address))
      BySpace[Space].push_back(&InVersion(Address->getUser())
                                    ->getOperandUse(Address->getOperandNo()));
  for (auto &[Space, Addresses] : BySpace) {
    PointerRebuilder Rebuilder(Version, Space);
    for (Use *Address : Addresses)
      Rebuilder.rebuild(*Address);
    Rebuilder.finish();
    Context.remark(Version, "accesses moved to address space " + Twine(Space) +
                                ": " + Twine(Addresses.size()));
    Changed = true;
  }
}

void Propagation::specialize(Function &F) {
  const FunctionSpaces &Known = Facts.at(&F);
  CallGroups Groups = std::move(Calls[&F]);
  if (Order.isMutuallyRecursive(F))
    Groups.clear();
  size_t Count = 0;
  for (auto &[Given, Group] : Groups)
    Count += Group.size();
  bool KnowsCallers = Count && hasOnlyCalls(F, Count);

  // The function itself serves the calls that get no version of their own.
  InputSpaces Rest(Known.Inputs.size(),
                   KnowsCallers ? SpaceFact::Unknown : SpaceFact::Overdefined);
  bool IsTaken = !KnowsCallers;
  auto Gains = [&](auto &Group) {
    return inputsThatMatter(Known, &Group.first) != 0;
  };
  auto Sorted = Groups.takeVector();
  std::partition(Sorted.begin(), Sorted.end(), std::not_fn(Gains));
  for (auto &Group : Sorted) {
    ValueToValueMapTy Copies;
    bool WantsCopy = Gains(Group) && (IsTaken || &Group != &Sorted.back());
    if (Function *Copy =
            WantsCopy ? cloneFor(F, Group.second, Copies, Context) : nullptr) {
      rewrite(F, *Copy, Group.first, Copies);
      Changed = true;
      MayLearnMore |= !F.hasExactDefinition();
      continue;
    }
    IsTaken = true;
    for (auto [Space, Passed] : zip(Rest, Group.first))
      Space = joinSpaces(Space, Passed);
  }
  // The linker may choose an inline function's body for other modules' calls,
  // so it either becomes internal or assumes nothing, even for its callees.
  if (F.hasLinkOnceODRLinkage() && inputsThatMatter(Known, &Rest)) {
    internalizeIfInline(F);
    Changed = MayLearnMore = true;
  } else if (!F.hasLocalLinkage()) {
    fill(Rest, SpaceFact::Overdefined);
  }
  ValueToValueMapTy None;
  rewrite(F, F, Rest, None);
}

void Propagation::run() {
  PointerWalker &Walker = PointerWalker::of(Context);
  for (Function *F : Order.calleesFirst()) {
    FunctionSpaces Known = SpaceAnalysis(*F, Facts, Walker).run();
    // Within a cycle, a summary would be seen by only some of its callers.
    if (Order.isMutuallyRecursive(*F))
      Known.Results.clear();
    else
      Useful[F] = inputsThatMatter(Known, nullptr);
    Facts[F] = std::move(Known);
    Context.invalidate(*F);
  }
  for (Function *F : reverse(Order.calleesFirst()))
    specialize(*F);
}

bool propagateAddressSpaces(Module &M, PassContext &Context) {
  bool Changed = false;
  for (bool Again = true; Again;) {
    Propagation Round(M, Context);
    Round.run();
    Changed |= Round.Changed;
    Again = Round.MayLearnMore;
    if (Again)
      Context.invalidateModule();
  }
  return Changed;
}

} // namespace nvptxopt
