#include "tool/parallel/Partition.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

#include <cmath>

using namespace llvm;

namespace nvptxopt {
namespace {

/// Each piece reads the module's symbol table, so their number is bounded.
constexpr uint64_t MostPieces = 32;
/// The inliner gives up long before this, and sums cannot overflow.
constexpr uint64_t MostCost = 1 << 20;

struct Node {
  GlobalValue *Symbol;
  Placement Place;
  uint64_t Cost = 0;
  /// The definitions that come along with this one, once for each use.
  SmallVector<unsigned, 4> Needs;
  /// What each piece with a copy spends on this one, in instructions.
  uint64_t Work = 0;
};

/// Roots that must stay together.
struct Group {
  SmallVector<unsigned, 1> Roots;
  uint64_t Cost = 0;
  bool IsPinned = false;
};

using Graph = std::vector<Node>;

} // namespace

static void forEachSymbolIn(const User &Holder,
                            function_ref<void(const GlobalValue &)> Visit) {
  SmallVector<const User *, 8> Pending = {&Holder};
  SmallPtrSet<const User *, 8> Seen;
  while (!Pending.empty())
    for (const Value *Operand : Pending.pop_back_val()->operands()) {
      const auto *Part = dyn_cast_if_present<Constant>(Operand);
      if (!Part || isa<ConstantData>(Part))
        continue;
      if (const auto *Symbol = dyn_cast<GlobalValue>(Part))
        Visit(*Symbol);
      else if (Seen.insert(Part).second)
        Pending.push_back(Part);
    }
}

static void
forEachSymbolInAssembly(const Instruction &I,
                        function_ref<void(const GlobalValue &)> Visit) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || !Call->isInlineAsm())
    return;
  SmallVector<StringRef, 16> Words;
  SplitString(cast<InlineAsm>(Call->getCalledOperand())->getAsmString(), Words,
              " \t\n,;+()[]{}");
  for (StringRef Word : Words)
    if (const GlobalValue *Symbol = I.getModule()->getNamedValue(Word))
      Visit(*Symbol);
}

static Graph buildGraph(Module &M, const SplitRules &Rules) {
  Graph Nodes;
  DenseMap<const GlobalValue *, unsigned> IndexOf;
  for (GlobalObject &Symbol : M.global_objects())
    if (!Symbol.isDeclaration()) {
      IndexOf[&Symbol] = Nodes.size();
      Nodes.push_back({&Symbol, Rules.Place(Symbol)});
    }
  for (Node &User : Nodes) {
    auto AddNeed = [&](const GlobalValue &Used) {
      auto Found = IndexOf.find(&Used);
      if (Found != IndexOf.end() &&
          Nodes[Found->second].Place.How != Sharing::Declared)
        User.Needs.push_back(Found->second);
    };
    forEachSymbolIn(*User.Symbol, AddNeed);
    if (const auto *F = dyn_cast<Function>(User.Symbol))
      for (const Instruction &I : instructions(*F)) {
        ++User.Cost;
        forEachSymbolIn(I, AddNeed);
        forEachSymbolInAssembly(I, AddNeed);
      }
    User.Work = User.Cost;
  }
  return Nodes;
}

/// All that the roots need, each after what it needs itself, cycles aside.
static std::vector<unsigned> postOrderFrom(const Graph &Nodes,
                                           ArrayRef<unsigned> Roots) {
  std::vector<unsigned> Order;
  std::vector<bool> Seen(Nodes.size());
  SmallVector<std::pair<unsigned, bool>> Pending;
  for (unsigned Root : Roots)
    Pending.emplace_back(Root, false);
  while (!Pending.empty()) {
    auto [Index, IsLeaving] = Pending.pop_back_val();
    if (IsLeaving)
      Order.push_back(Index);
    if (IsLeaving || Seen[Index])
      continue;
    Seen[Index] = true;
    Pending.emplace_back(Index, true);
    for (unsigned Needed : Nodes[Index].Needs)
      Pending.emplace_back(Needed, false);
  }
  return Order;
}

static void addInliningCosts(Graph &Nodes, ArrayRef<unsigned> PostOrder) {
  for (unsigned Index : PostOrder) {
    Node &Caller = Nodes[Index];
    uint64_t Cost = Caller.Cost;
    for (unsigned Callee : Caller.Needs)
      Cost += Nodes[Callee].Cost;
    Caller.Cost = std::min(Cost, MostCost);
  }
}

static bool isForcedInline(const Node &Callee) {
  const auto *F = dyn_cast<Function>(Callee.Symbol);
  return F && F->hasFnAttribute(Attribute::AlwaysInline);
}

/// A function is optimised together with what is inlined into it, unless it is
/// forced inline itself: that is only tidied before it is copied.
static void addInliningWork(Graph &Nodes, ArrayRef<unsigned> PostOrder) {
  // About where the inliner stops, in instructions that are not optimised yet.
  constexpr uint64_t MostInlined = 2'000;
  std::vector<uint64_t> Sizes(Nodes.size());
  for (unsigned Index : PostOrder) {
    Node &Caller = Nodes[Index];
    uint64_t Size = Caller.Work;
    for (unsigned Callee : Caller.Needs)
      if (Sizes[Callee] <= MostInlined || isForcedInline(Nodes[Callee]))
        Size += Sizes[Callee];
    Sizes[Index] = std::min(Size, MostCost);
    if (!isForcedInline(Caller))
      Caller.Work = Sizes[Index];
  }
}

/// Joins each exclusive definition with all that leads to it.
static IntEqClasses joinExclusiveUsers(const Graph &Nodes,
                                       ArrayRef<unsigned> Live) {
  std::vector<SmallVector<unsigned, 2>> Users(Nodes.size());
  std::vector<bool> Bound(Nodes.size());
  SmallVector<unsigned> Pending;
  for (unsigned Index : Live) {
    for (unsigned Needed : Nodes[Index].Needs)
      Users[Needed].push_back(Index);
    Bound[Index] = Nodes[Index].Place.How == Sharing::Exclusive;
    if (Bound[Index])
      Pending.push_back(Index);
  }
  IntEqClasses Together(Nodes.size());
  while (!Pending.empty()) {
    unsigned Index = Pending.pop_back_val();
    for (unsigned User : Users[Index]) {
      Together.join(Index, User);
      if (!Bound[User])
        Pending.push_back(User);
      Bound[User] = true;
    }
  }
  return Together;
}

/// The costliest group comes first.
static auto groupRoots(Graph &Nodes, const SplitRules &Rules) {
  std::vector<unsigned> Roots;
  for (auto [Index, Entry] : enumerate(Nodes))
    if (Entry.Place.IsRoot)
      Roots.push_back(Index);
  std::vector<unsigned> Live = postOrderFrom(Nodes, Roots);
  if (Rules.CountInlining) {
    addInliningCosts(Nodes, Live);
    addInliningWork(Nodes, Live);
  }

  IntEqClasses Together = joinExclusiveUsers(Nodes, Live);
  MapVector<unsigned, Group> ByLeader;
  for (unsigned Root : Roots) {
    Group &Joined = ByLeader[Together.findLeader(Root)];
    Joined.Roots.push_back(Root);
    Joined.Cost += Nodes[Root].Cost;
    Joined.IsPinned |= Nodes[Root].Place.IsPinned;
  }
  auto Groups = to_vector<0>(make_second_range(ByLeader));
  sort(Groups, [](const Group &A, const Group &B) {
    return std::pair(B.Cost, A.Roots[0]) < std::pair(A.Cost, B.Roots[0]);
  });
  return Groups;
}

static uint64_t piecesWanted(ArrayRef<Group> Groups, const SplitRules &Rules) {
  uint64_t Total = 0, Costly = 0;
  for (const Group &Next : Groups) {
    Total += Next.Cost;
    Costly += Next.Cost != 0;
  }
  uint64_t Wanted = Total / Rules.PieceCost;
  // Each piece optimises the inline functions again, so they grow in number
  // more slowly.
  if (Rules.CountInlining)
    Wanted = std::sqrt(Wanted);
  // A power of two divides evenly among the usual numbers of cores.
  return bit_floor(std::min({Wanted, Costly, MostPieces}));
}

static std::vector<Group> dealOut(ArrayRef<Group> Groups, uint64_t Count) {
  std::vector<Group> Hands(Count);
  for (bool Pinned : {true, false})
    for (const Group &Next : Groups) {
      if (Next.IsPinned != Pinned)
        continue;
      Group &Hand = Pinned ? Hands.front()
                           : *std::ranges::min_element(Hands, {}, &Group::Cost);
      Hand.Roots.append(Next.Roots);
      Hand.Cost += Next.Cost;
    }
  return Hands;
}

/// Each piece reads every initial value, and prints those that it uses.
static uint64_t workOnTables(const Module &M) {
  constexpr uint64_t BytesPerInstruction = 256;
  uint64_t Bytes = 0;
  for (const GlobalVariable &Table : M.globals())
    if (Table.hasInitializer() && !Table.getInitializer()->isNullValue() &&
        !isa<UndefValue>(Table.getInitializer()))
      Bytes += M.getDataLayout()
                   .getTypeAllocSize(Table.getValueType())
                   .getKnownMinValue();
  return Bytes / BytesPerInstruction;
}

/// Whether the work that several pieces would each do is too large a share.
static bool repeatsTooMuch(const Graph &Nodes, ArrayRef<Group> Hands,
                           uint64_t WorkOfEach) {
  constexpr uint64_t Negligible = 5'000;
  uint64_t Once = WorkOfEach, Repeated = (Hands.size() - 1) * WorkOfEach;
  BitVector IsDone(Nodes.size());
  for (const Group &Hand : Hands)
    for (unsigned Index : postOrderFrom(Nodes, Hand.Roots)) {
      (IsDone[Index] ? Repeated : Once) += Nodes[Index].Work;
      IsDone.set(Index);
    }
  return Repeated > Once / 3 + Negligible;
}

/// As many hands as are worth it, or none.
static std::vector<Group> chooseHands(const Module &M, Graph &Nodes,
                                      const SplitRules &Rules) {
  SmallVector<Group, 0> Groups = groupRoots(Nodes, Rules);
  for (uint64_t Count = piecesWanted(Groups, Rules); Count > 1; Count /= 2) {
    std::vector<Group> Hands = dealOut(Groups, Count);
    if (!repeatsTooMuch(Nodes, Hands, workOnTables(M)))
      return Hands;
  }
  return {};
}

std::vector<Piece> partition(Module &M, const SplitRules &Rules) {
  if (!M.alias_empty() || !M.ifunc_empty() || !M.getModuleInlineAsm().empty())
    return {};
  for (const Function &F : M)
    if (any_of(F, [](const BasicBlock &B) { return B.hasAddressTaken(); }))
      return {};

  Graph Nodes = buildGraph(M, Rules);
  std::vector<Group> Hands = chooseHands(M, Nodes, Rules);
  if (Hands.empty())
    return {};
  for (GlobalValue &Symbol : M.global_values())
    if (!Symbol.hasName())
      Symbol.setName("__unnamed");

  std::vector<Piece> Pieces(Hands.size());
  for (auto [Hand, Dealt] : zip(Hands, Pieces)) {
    for (unsigned Root : Hand.Roots)
      Dealt.Owned.insert(Nodes[Root].Symbol->getName());
    for (unsigned Needed : postOrderFrom(Nodes, Hand.Roots))
      Dealt.Defined.insert(Nodes[Needed].Symbol->getName());
  }
  return Pieces;
}

} // namespace nvptxopt
