// Strength reduction makes the address p[sext(b)] from p[sext(a)] by adding
// sext(b - a), without asking whether that narrow difference wraps. So while it
// runs, a freeze hides each index for which that could go wrong.
//
// The pass is worth most for indices of 32 bits made with `nsw`, so those are
// examined in pairs. One stays visible if, for each earlier index into the same
// array, the true difference fits in 32 bits, or the function has no value that
// could stand for that difference.

#include "passes/nvvm/Marks.h"
#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/BackEndFaults.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace nvptxopt {

/// These keep the work linear and the stack small.
constexpr unsigned MaxVisiblePerArray = 64, MaxDepth = 32;

/// Whether scalar evolution sees through the instruction to its operands.
static bool isTransparent(const Instruction &I) {
  return isa<OverflowingBinaryOperator, PHINode>(I) ||
         is_contained({Instruction::Or, Instruction::Xor}, I.getOpcode());
}

static bool mayWrap(const Instruction &I) {
  constexpr unsigned SmallConstantBits = 30;
  // Two such constants may differ by more than the type can hold.
  auto IsLarge = [](const Value *V) {
    return isa<ConstantInt>(V) &&
           !cast<ConstantInt>(V)->getValue().isSignedIntN(SmallConstantBits);
  };
  return any_of(I.operand_values(), IsLarge) ||
         (isa<OverflowingBinaryOperator>(I) && !I.hasNoSignedWrap());
}

/// The 32-bit integers that are computed from one which may have wrapped.
static DenseSet<const Value *> wrappedValues(Function &F) {
  SmallVector<const Value *> Pending;
  for (Instruction &I : instructions(F))
    if (I.getType()->isIntegerTy(32) && isTransparent(I) && mayWrap(I))
      Pending.push_back(&I);
  DenseSet<const Value *> Wrapped(from_range, Pending);
  while (!Pending.empty())
    for (const User *By : Pending.pop_back_val()->users())
      if (isTransparent(*cast<Instruction>(By)) && Wrapped.insert(By).second)
        Pending.push_back(By);
  return Wrapped;
}

/// Whether the result is what unbounded integers would give, or else poison.
static bool isExact(const Value *V) {
  using namespace PatternMatch;
  return match(V, m_NSWAddLike(m_Value(), m_Value())) ||
         match(V, m_NSWSub(m_Value(), m_Value())) ||
         match(V, m_NSWMul(m_Value(), m_Value())) ||
         match(V, m_NSWShl(m_Value(), m_SpecificInt_ICMP(ICmpInst::ICMP_ULT,
                                                         APInt(32, 32))));
}

namespace {

/// A 32-bit index of an address.
struct Index {
  GetElementPtrInst *Address;
  Value *Narrow;
  uint64_t ElementSize;
  /// Whether memory is sure to be accessed there, so that no `nsw` has failed.
  bool IsUsed;
};

class StrideCheck {
public:
  explicit StrideCheck(Function &F)
      : F(F), Library(F.getParent()->getTargetTriple()), LibraryInfo(Library),
        Assumptions(F), Dominators(F), Loops(Dominators),
        Evolution(F, LibraryInfo, Assumptions, Dominators, Loops) {}

  /// Addresses must come after those that dominate them.
  bool mayStayVisible(GetElementPtrInst &Address, unsigned Position);

private:
  const SCEV *extended(Value *Narrow);
  const SCEV *unbounded(Value *Narrow, unsigned Depth = 0);
  bool isPartOfAny(const SCEV *Wanted, ArrayRef<Index> Indices);
  bool hasValueFor(const SCEV *Difference);
  bool mayDeriveWrongly(const Index &From, ArrayRef<Index> UpToNew);

  Function &F;
  TargetLibraryInfoImpl Library;
  TargetLibraryInfo LibraryInfo;
  AssumptionCache Assumptions;
  DominatorTree Dominators;
  LoopInfo Loops;
  ScalarEvolution Evolution;
  DenseSet<const Value *> Wrapped = wrappedValues(F);
  DenseMap<const SCEV *, SmallVector<Index>> VisibleByArray;
  DenseMap<const Value *, const SCEV *> Unbounded;
  DenseSet<const SCEV *> Operands;
};

} // namespace

const SCEV *StrideCheck::extended(Value *Narrow) {
  return Evolution.getSignExtendExpr(Evolution.getSCEV(Narrow),
                                     Type::getInt64Ty(F.getContext()));
}

/// The extended value, if it is not poison, with the extension moved inwards
/// past every `nsw`. Scalar evolution alone drops most of those flags.
const SCEV *StrideCheck::unbounded(Value *Narrow, unsigned Depth) {
  if (const SCEV *Known = Unbounded.lookup(Narrow))
    return Known;
  auto *I = dyn_cast<Instruction>(Narrow);
  if (!I || Depth == MaxDepth || !isExact(I))
    return extended(Narrow);
  const SCEV *Left = unbounded(I->getOperand(0), Depth + 1);
  const SCEV *Right = unbounded(I->getOperand(1), Depth + 1);
  const SCEV *Result = nullptr;
  switch (I->getOpcode()) {
  case Instruction::Sub:
    Result = Evolution.getMinusSCEV(Left, Right);
    break;
  case Instruction::Shl:
    Right = Evolution.getConstant(APInt(64, 1)
                                  << cast<SCEVConstant>(Right)->getAPInt());
    [[fallthrough]];
  case Instruction::Mul:
    Result = Evolution.getMulExpr(Left, Right);
    break;
  default:
    Result = Evolution.getAddExpr(Left, Right);
  }
  return Unbounded[Narrow] = Result;
}

/// Whether the value is a step on the way to the last index, or to one that has
/// been used by then. It fits in 32 bits if so.
bool StrideCheck::isPartOfAny(const SCEV *Wanted, ArrayRef<Index> Indices) {
  GetElementPtrInst *Last = Indices.back().Address;
  SmallSetVector<Value *, 16> Parts;
  for (const Index &Each : reverse(Indices))
    if (Each.IsUsed &&
        (Each.Address == Last || Dominators.dominates(Each.Address, Last)))
      Parts.insert(Each.Narrow);
  for (unsigned Next = 0;
       Next != Parts.size() && Next != MaxVisiblePerArray * MaxDepth; ++Next) {
    if (unbounded(Parts[Next]) == Wanted)
      return true;
    if (isExact(Parts[Next]))
      Parts.insert_range(cast<User>(Parts[Next])->operand_values());
  }
  return false;
}

/// Strength reduction computes no difference. It looks for one among the
/// operands that it has seen.
bool StrideCheck::hasValueFor(const SCEV *Difference) {
  if (isa<SCEVConstant, SCEVUnknown>(Difference))
    return true;
  if (Operands.empty())
    for (Instruction &I : instructions(F))
      if (isa<OverflowingBinaryOperator, SExtInst, GetElementPtrInst>(I))
        for (Value *Operand : I.operand_values())
          if (Operand->getType()->isIntegerTy(32))
            Operands.insert(Evolution.getSCEV(Operand));
  return Operands.contains(Difference);
}

/// The index in question is the last of `UpToNew`.
bool StrideCheck::mayDeriveWrongly(const Index &From, ArrayRef<Index> UpToNew) {
  const Index &New = UpToNew.back();
  if (!Dominators.dominates(From.Address, New.Address))
    return false;
  const SCEV *Difference = Evolution.getMinusSCEV(
      Evolution.getSCEV(New.Narrow), Evolution.getSCEV(From.Narrow));
  // Here the step is the negated index, which wraps for the least integer.
  if (From.ElementSize != New.ElementSize)
    return From.ElementSize == New.ElementSize + 1 && Difference->isZero();
  if (Difference->isZero() || !hasValueFor(Difference))
    return false;
  auto Wide = [&](const Index &Each) {
    return Each.IsUsed ? unbounded(Each.Narrow) : extended(Each.Narrow);
  };
  const SCEV *True = Evolution.getMinusSCEV(Wide(New), Wide(From));
  return Evolution.getSignedRange(True).getMinSignedBits() > 32 &&
         !isPartOfAny(True, UpToNew);
}

bool StrideCheck::mayStayVisible(GetElementPtrInst &Address,
                                 unsigned Position) {
  Value *Narrow = cast<SExtInst>(Address.idx_begin()[Position])->getOperand(0);
  if (!Narrow->getType()->isIntegerTy(32) || Wrapped.contains(Narrow) ||
      Address.getType()->isVectorTy() ||
      Address.getSourceElementType()->isScalableTy())
    return false;
  SmallVector<const SCEV *, 4> Others;
  for (Value *Each : Address.indices())
    Others.push_back(Evolution.getSCEV(Each));
  Others[Position] = Evolution.getZero(Others[Position]->getType());
  SmallVector<Index> &Visible =
      VisibleByArray[Evolution.getGEPExpr(cast<GEPOperator>(&Address), Others)];
  if (Visible.size() == MaxVisiblePerArray)
    return false;
  Visible.push_back({&Address, Narrow,
                     std::next(gep_type_begin(Address), Position)
                         .getSequentialElementStride(F.getDataLayout()),
                     programUndefinedIfPoison(&Address)});
  if (none_of(drop_end(Visible), [&](const Index &From) {
        return mayDeriveWrongly(From, Visible);
      }))
    return true;
  Visible.pop_back();
  return false;
}

bool hideWrappingStrides(Function &F, const PassOptions &Options) {
  if (F.hasOptNone() || !isWorkaroundOn(Options, "wrapping-strides"))
    return false;
  SmallVector<Use *> Indices;
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    for (Instruction &I : *Block)
      if (isa<GetElementPtrInst>(I))
        for (Use &Operand : I.operands())
          if (isa<SExtInst>(Operand))
            Indices.push_back(&Operand);
  if (Indices.size() < 2)
    return false;
  {
    StrideCheck Check(F);
    erase_if(Indices, [&](Use *Each) {
      return Check.mayStayVisible(*cast<GetElementPtrInst>(Each->getUser()),
                                  Each->getOperandNo() - 1);
    });
  }
  // With one freeze for each index, its addresses can still share their work.
  DenseMap<Value *, FreezeInst *> Freezes;
  for (Use *Each : Indices) {
    auto *Wide = cast<Instruction>(Each->get());
    FreezeInst *&Hidden = Freezes[Wide];
    if (!Hidden) {
      Hidden = new FreezeInst(Wide, "", std::next(Wide->getIterator()));
      Hidden->setMetadata(mark::HiddenIndex, MDNode::get(F.getContext(), {}));
    }
    Each->set(Hidden);
  }
  return !Indices.empty();
}

bool showStridesAgain(Function &F, const PassOptions &) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<FreezeInst>(I) && I.hasMetadata(mark::HiddenIndex)) {
      I.replaceAllUsesWith(I.getOperand(0));
      I.eraseFromParent();
      Changed = true;
    }
  return Changed;
}

} // namespace nvptxopt
