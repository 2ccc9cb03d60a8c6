#include "passes/memory/SpaceAnalysis.h"
#include "passes/analysis/Addresses.h"
#include "passes/analysis/OffsetRanges.h"
#include "passes/memory/Specialization.h"
#include "passes/nvvm/Kernels.h"
#include "passes/utils/Signature.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace nvptxopt {

using HostIntegers = SpaceGraph::HostIntegers;

static constexpr unsigned MaxInputs = 64;
static constexpr int64_t MaxResultWords = 8;

SpaceAnalysis::SpaceAnalysis(Function &F, const ModuleSpaces &Callees,
                             PointerWalker &Walker)
    : F(F), Callees(Callees), Walker(Walker), Layout(F.getDataLayout()),
      WordSize(Layout.getPointerSize()),
      IsLaunched(isKernel(F) && usesCudaInterface(*F.getParent()) &&
                 directCallsTo(F).empty()),
      MaxMemoryNodes(1024 + 16 * F.getInstructionCount()) {}

bool SpaceAnalysis::isWord(Type *T) const {
  return T->isPointerTy() ? T->getPointerAddressSpace() == ADDRESS_SPACE_GENERIC
                          : T->isIntegerTy(8 * WordSize);
}

bool SpaceAnalysis::holdsPointer(Type *T, int64_t Offset) const {
  APInt Rest(64, Offset);
  while (T->isAggregateType() && Layout.getGEPIndexForOffset(T, Rest))
    continue;
  return T->isPointerTy();
}

SpaceAnalysis::Node SpaceAnalysis::nodeOf(Value &V, int64_t Offset) {
  auto [Entry, IsNew] = ValueNodes.try_emplace({&V, Offset});
  if (!IsNew)
    return Entry->second;
  HostIntegers Rule = V.getType()->isPointerTy() ? HostIntegers::AreGlobal
                      : isa<BinaryOperator>(V)   ? HostIntegers::AreUnknown
                                                 : HostIntegers::Keep;
  Node N = Entry->second = Graph.add(&V, Rule);
  Pending.emplace_back([this, N, &V, Offset] { expand(N, V, Offset); });
  return N;
}

void SpaceAnalysis::expand(Node N, Value &V, int64_t Offset) {
  bool IsAggregate = V.getType()->isAggregateType();
  if (IsAggregate ? V.getType()->isScalableTy()
                  : Offset != 0 || !isWord(V.getType()))
    return Graph.markOverdefined(N);
  if (auto *Fixed = dyn_cast<Constant>(&V)) {
    if (isa<UndefValue>(V) || Fixed->isNullValue())
      return Graph.markOpaque(N);
    if (IsAggregate) {
      Constant *Word =
          ConstantFoldLoadFromConst(Fixed, PointerType::get(V.getContext(), 0),
                                    APInt(64, Offset), Layout);
      return Word ? Graph.connect(nodeOf(*Word), N) : Graph.markOverdefined(N);
    }
  }
  if (auto *Param = dyn_cast<Argument>(&V))
    return expandParam(N, *Param, Offset);
  if (auto *Op = dyn_cast<Operator>(&V))
    return expandOperator(N, *Op, Offset);
  Graph.markOverdefined(N);
}

void SpaceAnalysis::expandParam(Node N, Argument &Param, int64_t Offset) {
  if (Param.hasByValAttr())
    Graph.include(N, {isKernel(F) ? ADDRESS_SPACE_PARAM : ADDRESS_SPACE_LOCAL});
  else if (IsLaunched)
    Graph.include(N, {.Space = SpaceFact::FromHost, .IsOpaque = true});
  else if (isKernel(F))
    Graph.markOverdefined(N);
  else
    Graph.connect(nodeOfInput({Param.getArgNo(),
                               /*InMemory=*/false,
                               {Offset, Offset + WordSize},
                               /*IsAligned=*/true,
                               holdsPointer(Param.getType(), Offset)}),
                  N);
}

static unsigned specificSpace(unsigned Space) {
  bool HasAccesses =
      Space == ADDRESS_SPACE_GLOBAL || Space == ADDRESS_SPACE_SHARED ||
      Space == ADDRESS_SPACE_CONST || Space == ADDRESS_SPACE_LOCAL ||
      Space == ADDRESS_SPACE_SHARED_CLUSTER;
  return HasAccesses ? Space : unsigned(SpaceFact::Overdefined);
}

void SpaceAnalysis::expandOperator(Node N, Operator &Op, int64_t Offset) {
  auto Follow = [&](Value *Source) {
    Graph.connect(nodeOf(*Source, Offset), N);
  };
  switch (Op.getOpcode()) {
  case Instruction::Alloca:
    return Graph.include(N, {ADDRESS_SPACE_LOCAL});
  case Instruction::AddrSpaceCast:
    return Graph.include(
        N,
        {specificSpace(Op.getOperand(0)->getType()->getPointerAddressSpace())});
  case Instruction::GetElementPtr:
    // An offset from null is an address made from an integer.
    if (isa<ConstantPointerNull>(Op.getOperand(0)))
      return Graph.markOverdefined(N);
    return Follow(Op.getOperand(0));
  case Instruction::Select:
    Follow(Op.getOperand(1));
    return Follow(Op.getOperand(2));
  case Instruction::PHI:
    for (Value *Incoming : Op.operands())
      Follow(Incoming);
    return;
  case Instruction::PtrToInt:
    if (Op.getOperand(0)->getType()->getPointerAddressSpace() ==
        ADDRESS_SPACE_GLOBAL)
      return Graph.include(N, {ADDRESS_SPACE_GLOBAL});
    [[fallthrough]];
  case Instruction::IntToPtr:
  case Instruction::BitCast:
  case Instruction::Freeze:
    Graph.markOpaque(N);
    return Follow(Op.getOperand(0));
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::And:
  case Instruction::Or:
    return expandArithmetic(N, Op);
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
    return expandAggregate(N, cast<Instruction>(Op), Offset);
  case Instruction::Load: {
    auto &Load = cast<LoadInst>(Op);
    Graph.markOpaque(N);
    return addPointee(N, *Load.getPointerOperand(),
                      {{Offset, Offset + WordSize},
                       commonAlignment(Load.getAlign(), Offset) >= WordSize,
                       holdsPointer(Load.getType(), Offset)});
  }
  case Instruction::Call:
    return expandCall(N, cast<CallInst>(Op), Offset);
  default:
    return Graph.markOverdefined(N);
  }
}

/// Whether `Amount` is computed from constants, thread indices and what the
/// host passed, and so knows nothing of where shared and local memory are.
bool SpaceAnalysis::isPlainIndex(Value &Amount) const {
  constexpr size_t MaxValues = 64;
  SmallSetVector<Value *, 16> Inputs;
  Inputs.insert(&Amount);
  for (size_t Next = 0; Next != Inputs.size(); ++Next) {
    Value *Input = Inputs[Next];
    auto *Call = dyn_cast<IntrinsicInst>(Input);
    if (Next == MaxValues || !Input->getType()->isIntegerTy())
      return false;
    if (isa<BinaryOperator, CastInst, ICmpInst, SelectInst, PHINode,
            FreezeInst>(Input))
      Inputs.insert_range(cast<User>(Input)->operand_values());
    else if (Call ? !Call->getCalledFunction()->getName().starts_with(
                        "llvm.nvvm.read.ptx.sreg.")
                  : !isa<ConstantInt>(Input) &&
                        !(isa<Argument>(Input) && IsLaunched))
      return false;
  }
  return true;
}

/// An integer address stays in its space if it is aligned, or moved by an
/// amount that can be neither an address nor the distance between two spaces.
/// Those may be as little as 16 MiB apart.
void SpaceAnalysis::expandArithmetic(Node N, Operator &Op) {
  constexpr unsigned AlignmentBits = 12, NearBits = 20;
  unsigned Width = 8 * WordSize;
  auto IsAdjustment = [&](Value *Amount) {
    if (Op.getOpcode() == Instruction::And)
      return computeKnownBits(Amount, Layout).countMinLeadingOnes() >=
             Width - AlignmentBits;
    if (Op.getOpcode() == Instruction::Or)
      return computeKnownBits(Amount, Layout).countMaxActiveBits() <=
             AlignmentBits;
    unsigned Bits = ComputeMaxSignificantBits(Amount, Layout);
    return Bits <= NearBits || (Bits <= Width * 5 / 8 && isPlainIndex(*Amount));
  };
  if (IsAdjustment(Op.getOperand(1)))
    Graph.connect(nodeOf(*Op.getOperand(0)), N);
  else if (Op.getOpcode() != Instruction::Sub && IsAdjustment(Op.getOperand(0)))
    Graph.connect(nodeOf(*Op.getOperand(1)), N);
  else
    Graph.markOverdefined(N);
}

void SpaceAnalysis::expandAggregate(Node N, Instruction &I, int64_t Offset) {
  Value &Whole = *I.getOperand(0);
  if (Whole.getType()->isScalableTy())
    return Graph.markOverdefined(N);
  Graph.markOpaque(N);
  if (auto *Extract = dyn_cast<ExtractValueInst>(&I))
    return Graph.connect(
        nodeOf(Whole, Offset + offsetOfMember(Whole.getType(),
                                              Extract->getIndices(), Layout)),
        N);
  Value &Member = *I.getOperand(1);
  int64_t Begin = offsetOfMember(Whole.getType(),
                                 cast<InsertValueInst>(I).getIndices(), Layout);
  ByteRange Replaced = {
      Begin, Begin + int64_t(Layout.getTypeStoreSize(Member.getType()))};
  ByteRange Word = {Offset, Offset + WordSize};
  if (Replaced.contains(Word))
    Graph.connect(nodeOf(Member, Offset - Begin), N);
  else if (Replaced.overlaps(Word))
    Graph.markOverdefined(N);
  else
    Graph.connect(nodeOf(Whole, Offset), N);
}

const FunctionSpaces *SpaceAnalysis::factsOfCallee(const CallInst &Call) const {
  auto Found = Callees.find(redirectableCallee(Call));
  return Found == Callees.end() ? nullptr : &Found->second;
}

void SpaceAnalysis::expandCall(Node N, CallInst &Call, int64_t Offset) {
  Graph.markOpaque(N);
  if (Call.getIntrinsicID() == Intrinsic::nvvm_mapa)
    return Graph.include(N, {ADDRESS_SPACE_SHARED_CLUSTER});
  if (redirectableCallee(Call) == &F)
    return Graph.connect(nodeOfResult(Offset), N);
  const FunctionSpaces *Callee = factsOfCallee(Call);
  if (!Callee || !Callee->Results.contains(Offset))
    return Graph.markOverdefined(N);
  SpaceFact Returns = Callee->Results.lookup(Offset);
  Graph.include(N, {Returns.Space});
  for (auto [Bit, Input] : enumerate(Callee->Inputs))
    if (Returns.Inputs >> Bit & 1)
      Graph.connect(nodeOfArgument(Call, Input), N);
}

SpaceAnalysis::Node SpaceAnalysis::nodeOfArgument(CallInst &Call,
                                                  const SpaceInput &Input) {
  Value &Argument = *Call.getArgOperand(Input.Position);
  // The callee may do arithmetic on an integer, so only a pointer is trusted.
  Node N = Graph.add(&Argument, Input.IsPointer ? HostIntegers::AreGlobal
                                                : HostIntegers::AreUnknown);
  if (Input.InMemory)
    addPointee(N, Argument, {Input.Bytes, Input.IsAligned, Input.IsPointer});
  else
    Graph.connect(nodeOf(Argument, Input.Bytes.Begin), N);
  return N;
}

/// An input covers what the function passes to itself as well.
SpaceAnalysis::Node SpaceAnalysis::nodeOfInput(const SpaceInput &Input) {
  auto [Entry, IsNew] = InputNodes.try_emplace(Input);
  if (!IsNew)
    return Entry->second;
  Node N = Entry->second = Graph.add(F.getArg(Input.Position));
  if (Result.Inputs.size() == MaxInputs) {
    Graph.markOverdefined(N);
    return N;
  }
  Graph.include(
      N, {.Inputs = uint64_t(1) << Result.Inputs.size(), .IsOpaque = true});
  Result.Inputs.push_back(Input);
  for (CallInst *Call : SelfCalls)
    Graph.connect(nodeOfArgument(*Call, Input), N);
  return N;
}

SpaceAnalysis::Node SpaceAnalysis::nodeOfResult(int64_t Offset) {
  auto [Entry, IsNew] = ResultNodes.try_emplace(Offset);
  if (IsNew) {
    Entry->second = Graph.add(&F);
    for (Value *Each : Returned)
      Graph.connect(nodeOf(*Each, Offset), Entry->second);
  }
  return Entry->second;
}

FunctionSpaces SpaceAnalysis::run() && {
  SmallVector<std::pair<Use *, Node>> Accesses;
  SmallVector<std::pair<CallInst *, SmallVector<Node>>> Calls;
  for (Instruction &I : instructions(F)) {
    for (Use *Address : addressesOf(I))
      // A swifterror pointer must not be cast.
      if (isWord(Address->get()->getType()) && !Address->get()->isSwiftError())
        Accesses.push_back({Address, nodeOf(**Address)});
    if (isa<ReturnInst>(I) && I.getNumOperands())
      Returned.push_back(I.getOperand(0));
    if (auto *Call = dyn_cast<CallInst>(&I)) {
      if (redirectableCallee(*Call) == &F)
        SelfCalls.push_back(Call);
      else if (factsOfCallee(*Call))
        Calls.push_back({Call, {}});
    }
  }
  for (auto &[Call, Nodes] : Calls)
    for (const SpaceInput &Input : factsOfCallee(*Call)->Inputs)
      Nodes.push_back(nodeOfArgument(*Call, Input));
  if (!Returned.empty() && !F.getReturnType()->isScalableTy()) {
    int64_t Size = Layout.getTypeStoreSize(F.getReturnType());
    for (int64_t I = 0; I != std::min(Size / WordSize, MaxResultWords); ++I)
      nodeOfResult(I * WordSize);
  }

  for (; !Pending.empty(); Pending.pop_front())
    Pending.front()();
  Graph.solve();

  auto FactOf = [&](Node N) { return Graph[N]; };
  for (auto [Address, N] : Accesses) {
    SpaceFact Fact = Graph[N];
    Fact.IsOpaque |= isMatrixAccess(*cast<Instruction>(Address->getUser()));
    Result.Accesses.push_back({Address, Fact});
  }
  for (auto &[Call, Nodes] : Calls)
    Result.Calls.push_back({Call, map_to_vector(Nodes, FactOf)});
  for (auto [Offset, N] : ResultNodes)
    Result.Results[Offset] = Graph[N];
  return std::move(Result);
}

} // namespace nvptxopt
