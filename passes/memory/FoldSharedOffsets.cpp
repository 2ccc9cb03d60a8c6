// An access can add a constant to its address at no cost, but LLVM moves a
// constant out of an extended index only if the sum is marked as not wrapping.
// Unsigned indices have no such mark, so each element of an unrolled loop gets
// an address computation, and a register, of its own.
//
//   %j = add i32 %i, 32                                  ; before
//   %w = zext i32 %j to i64
//   %e = getelementptr inbounds float, ptr addrspace(3) @tile, i64 %w
//
//   %w = sext i32 %i to i64                              ; after
//   %b = getelementptr float, ptr addrspace(3) @tile, i64 %w
//   %e = getelementptr i8, ptr addrspace(3) %b, i64 128
//
// Shared memory is far smaller than 2 GiB, so an in-bounds index into it is a
// small number, and stays one when a small constant is taken out. The rest can
// therefore be computed in 32 bits, wrapping or not, and sign-extended. ptxas
// then drops the upper half, while pointers in memory keep their size.

#include "passes/nvvm/AddressSpaces.h"
#include "passes/support/PassContext.h"

#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace nvptxopt {

/// The immediate offset of an access has 24 bits.
static constexpr unsigned OffsetBits = 24;
static constexpr unsigned MaxDepth = 8;

namespace {

/// The constant term of a 32-bit expression, modulo 2^32.
struct ConstantTerm {
  uint32_t Value = 0;
  /// Whether an operation between the term and the result may wrap.
  bool MayWrapSigned = false, MayWrapUnsigned = false;
};

/// Splits 32-bit expressions into a constant term and the rest.
class TermSplitter {
public:
  ConstantTerm termOf(Value &V, unsigned Depth = 0);
  /// `V` less its term. Each new operation stands beside the one that it
  /// mirrors, so that what was hoisted out of a loop stays there.
  Value *restOf(Value &V);

private:
  DenseMap<Value *, ConstantTerm> Terms;
  DenseMap<Value *, Value *> Rests;
};

/// An index of a GEP that is extended from 32 bits.
struct NarrowIndex {
  Use *Operand;
  /// The bytes that its constant term stands for.
  int64_t Offset;
};

} // namespace

ConstantTerm TermSplitter::termOf(Value &V, unsigned Depth) {
  using namespace PatternMatch;
  if (auto *Fixed = dyn_cast<ConstantInt>(&V))
    return {uint32_t(Fixed->getZExtValue())};
  // The entry is made first, because unreachable code may be its own operand.
  if (auto [Known, IsNew] = Terms.try_emplace(&V); !IsNew || Depth == MaxDepth)
    return Known->second;
  auto *Op = dyn_cast<BinaryOperator>(&V);
  if (!Op)
    return {};
  ConstantTerm Term;
  uint64_t Factor = 0;
  bool IsShift =
      match(Op, m_Shl(m_Value(), m_ConstantInt(Factor))) && Factor < 32;
  if (IsShift || match(Op, m_Mul(m_Value(), m_ConstantInt(Factor)))) {
    Term = termOf(*Op->getOperand(0), Depth + 1);
    Term.Value *= IsShift ? 1U << Factor : uint32_t(Factor);
  } else if (bool IsSub = Op->getOpcode() == Instruction::Sub;
             IsSub || match(Op, m_AddLike(m_Value(), m_Value()))) {
    ConstantTerm Left = termOf(*Op->getOperand(0), Depth + 1);
    ConstantTerm Right = termOf(*Op->getOperand(1), Depth + 1);
    Term = {IsSub ? Left.Value - Right.Value : Left.Value + Right.Value,
            Left.MayWrapSigned || Right.MayWrapSigned,
            Left.MayWrapUnsigned || Right.MayWrapUnsigned};
  }
  if (!Term.Value)
    return {};
  if (isa<OverflowingBinaryOperator>(Op)) {
    Term.MayWrapSigned |= !Op->hasNoSignedWrap();
    Term.MayWrapUnsigned |= !Op->hasNoUnsignedWrap();
  }
  return Terms[&V] = Term;
}

Value *TermSplitter::restOf(Value &V) {
  if (isa<ConstantInt>(V))
    return Constant::getNullValue(V.getType());
  if (!Terms.lookup(&V).Value)
    return &V;
  // Here too the entry is made first, for unreachable code.
  if (auto [Known, IsNew] = Rests.try_emplace(&V, &V); !IsNew)
    return Known->second;
  auto &Op = cast<BinaryOperator>(V);
  Instruction::BinaryOps Opcode =
      Op.getOpcode() == Instruction::Or ? Instruction::Add : Op.getOpcode();
  bool IsProduct = Opcode == Instruction::Mul || Opcode == Instruction::Shl;
  Value *Left = restOf(*Op.getOperand(0));
  Value *Right = IsProduct ? Op.getOperand(1) : restOf(*Op.getOperand(1));
  IRBuilder<InstSimplifyFolder> Builder(V.getContext(),
                                        InstSimplifyFolder(Op.getDataLayout()));
  Builder.SetInsertPoint(&Op);
  return Rests[&V] = Builder.CreateBinOp(Opcode, Left, Right);
}

static bool isShared(const Value *Pointer) {
  return addressSpaceOf(*Pointer) == NVPTXAS::ADDRESS_SPACE_SHARED;
}

static bool indexesSharedMemory(const GetElementPtrInst &Step) {
  if (!Step.isInBounds() || !Step.getType()->isPointerTy())
    return false;
  if (isShared(&Step))
    return true;
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(&Step, Objects);
  return !Objects.empty() && all_of(Objects, isShared);
}

static SmallVector<NarrowIndex, 2> narrowIndicesOf(GetElementPtrInst &Step,
                                                   TermSplitter &Splitter) {
  SmallVector<NarrowIndex, 2> Found;
  auto Indexed = gep_type_begin(Step);
  for (Use &Index : Step.indices()) {
    auto Level = Indexed++;
    if (!isa<ZExtInst, SExtInst>(Index) || !Index->getType()->isIntegerTy(64) ||
        !cast<CastInst>(Index)->getSrcTy()->isIntegerTy(32))
      continue;
    TypeSize Stride = Level.getSequentialElementStride(Step.getDataLayout());
    // Any index is in bounds if the elements are empty.
    if (Stride.isScalable() || Stride.isZero() || !isUIntN(OffsetBits, Stride))
      continue;
    auto Term =
        int32_t(Splitter.termOf(*cast<User>(Index)->getOperand(0)).Value);
    if (int64_t Offset = Term * int64_t(Stride); isIntN(OffsetBits, Offset))
      Found.push_back({&Index, Offset});
  }
  return Found;
}

/// Whether the index has a constant term that the back end would not find.
static bool hidesOffset(const NarrowIndex &Index, TermSplitter &Splitter) {
  auto &Extension = *cast<CastInst>(Index.Operand->get());
  ConstantTerm Term = Splitter.termOf(*Extension.getOperand(0));
  return isa<SExtInst>(Extension) ? Term.MayWrapSigned : Term.MayWrapUnsigned;
}

static void splitOffsets(GetElementPtrInst &Step, ArrayRef<NarrowIndex> Indices,
                         TermSplitter &Splitter) {
  IRBuilder<> Builder(Step.getContext());
  int64_t Offset = 0;
  for (const NarrowIndex &Index : Indices) {
    auto &Extension = *cast<CastInst>(Index.Operand->get());
    Builder.SetInsertPoint(&Extension);
    Index.Operand->set(Builder.CreateSExt(
        Splitter.restOf(*Extension.getOperand(0)), Extension.getType()));
    Offset += Index.Offset;
    if (Index.Offset)
      Step.setNoWrapFlags(GEPNoWrapFlags::none());
  }
  if (!Offset)
    return;
  Builder.SetInsertPoint(Step.getNextNode());
  Value *Sum = Builder.CreatePtrAdd(&Step, Builder.getInt64(Offset));
  Step.replaceAllUsesWith(Sum);
  cast<User>(Sum)->setOperand(0, &Step);
}

static bool foldOffsets(Function &F, PassContext &Context) {
  TermSplitter Splitter;
  SmallVector<std::pair<GetElementPtrInst *, SmallVector<NarrowIndex, 2>>>
      Steps;
  size_t Hidden = 0;
  for (Instruction &I : instructions(F))
    if (auto *Step = dyn_cast<GetElementPtrInst>(&I);
        Step && indexesSharedMemory(*Step))
      for (const NarrowIndex &Index :
           Steps.emplace_back(Step, narrowIndicesOf(*Step, Splitter)).second)
        Hidden += hidesOffset(Index, Splitter);
  if (!Hidden)
    return false;

  // All indices get the same form, so that those which differ only in their
  // constants come to share the rest.
  SmallVector<WeakTrackingVH> Replaced;
  for (auto &[Step, Indices] : Steps) {
    for (const NarrowIndex &Index : Indices)
      Replaced.emplace_back(Index.Operand->get());
    splitOffsets(*Step, Indices, Splitter);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
  Context.remark(F, "constant offsets taken out of shared indices: " +
                        Twine(Hidden));
  return true;
}

bool foldSharedOffsets(Module &M, PassContext &Context) {
  // With 32-bit pointers, no extension is in the way.
  if (M.getDataLayout().getIndexSizeInBits(NVPTXAS::ADDRESS_SPACE_SHARED) < 64)
    return false;
  bool Changed = false;
  for (Function &F : M)
    Changed |= !F.hasOptNone() && foldOffsets(F, Context);
  return Changed;
}

} // namespace nvptxopt
