#include "passes/lower/CopyEmitter.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace nvptxopt {

/// Loads issued before the first store, so that their latencies overlap.
static constexpr uint64_t AccessesPerBatch = 4;
/// Without a loop, offsets are constants: a parameter is read at no cost, and
/// a stack slot can still become registers.
static constexpr uint64_t MaxStraightAccesses = 64, MaxStraightBytes = 512;
/// What a memmove may hold in registers to get by without choosing an order.
static constexpr uint64_t MaxHeldBytes = 128;

namespace {

/// A copy is a run of whole batches, and then a tail with one piece for each
/// lower bit that is set in the length.
class Emitter {
public:
  Emitter(MemIntrinsic &Copy, const CopyPlan &Plan)
      : Copy(Copy), Plan(Plan), Builder(&Copy),
        Narrow(std::min({Plan.Dest, Plan.Source, Plan.Width}).value()),
        BatchBytes(Plan.Width.value() * AccessesPerBatch),
        Length(Builder.CreateZExtOrTrunc(
            Copy.getLength(),
            Builder.getIndexTy(Copy.getDataLayout(), /*AddrSpace=*/0))) {}

  void emit();

private:
  void emitInOrder(bool Descending);
  void emitBatches(bool Descending);
  void emitTailPiece(uint64_t Bytes);
  void emitPiece(Value *Offset, Align OfOffset, uint64_t Bytes);
  void emitIf(Value *Condition, function_ref<void()> Body);
  void moveTo(Instruction *Before);
  Type *accessType(uint64_t Bytes);
  Value *fillPattern(Type *Ty);
  Value *offsetBy(Value *Pointer, Value *Offset);
  Value *lengthRoundedDownTo(uint64_t Bytes);
  Value *number(uint64_t N) { return ConstantInt::get(Length->getType(), N); }
  uint64_t constantLength() const;

  MemIntrinsic &Copy;
  const CopyPlan &Plan;
  IRBuilder<> Builder;
  /// Bytes in an access on the side that is less aligned.
  const uint64_t Narrow;
  const uint64_t BatchBytes;
  Value *const Length;
};

} // namespace

/// A length that is known only at run time counts as huge.
uint64_t Emitter::constantLength() const {
  auto *Known = dyn_cast<ConstantInt>(Length);
  return Known ? Known->getZExtValue() : UINT64_MAX;
}

void Emitter::moveTo(Instruction *Before) {
  Builder.SetInsertPoint(Before);
  Builder.SetCurrentDebugLocation(Copy.getDebugLoc());
}

Value *Emitter::lengthRoundedDownTo(uint64_t Bytes) {
  return Builder.CreateAnd(
      Length, ConstantInt::getSigned(Length->getType(), -int64_t(Bytes)));
}

Value *Emitter::offsetBy(Value *Pointer, Value *Offset) {
  return Offset == number(0) ? Pointer
                             : Builder.CreateInBoundsPtrAdd(Pointer, Offset);
}

/// Lanes are what the narrow side is split into, so nothing needs repacking.
Type *Emitter::accessType(uint64_t Bytes) {
  uint64_t Lane = std::min<uint64_t>(Bytes, Narrow == 8 ? 8 : 4);
  Type *LaneType = Builder.getIntNTy(Lane * 8);
  return Lane == Bytes ? LaneType
                       : FixedVectorType::get(LaneType, Bytes / Lane);
}

Value *Emitter::fillPattern(Type *Ty) {
  Value *Pattern = cast<MemSetInst>(Copy).getValue();
  if (unsigned Bits = Ty->getScalarSizeInBits(); Bits > 8)
    Pattern =
        Builder.CreateMul(Builder.CreateZExt(Pattern, Ty->getScalarType()),
                          Builder.getInt(APInt::getSplat(Bits, APInt(8, 1))));
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  return Vector ? Builder.CreateVectorSplat(Vector->getNumElements(), Pattern)
                : Pattern;
}

/// Reads all of the piece before writing any, so it may overlap itself.
void Emitter::emitPiece(Value *Offset, Align OfOffset, uint64_t Bytes) {
  auto *Transfer = dyn_cast<MemTransferInst>(&Copy);
  Value *Source =
      Transfer ? offsetBy(Transfer->getRawSource(), Offset) : nullptr;
  SmallVector<std::pair<uint64_t, Value *>, AccessesPerBatch> Parts;
  for (uint64_t At = 0; At < Bytes;) {
    uint64_t Size = std::min(Plan.Width.value(), bit_floor(Bytes - At));
    Type *Ty = accessType(Size);
    Parts.emplace_back(
        At, !Source ? fillPattern(Ty)
                    : Builder.CreateAlignedLoad(
                          Ty, offsetBy(Source, number(At)),
                          commonAlignment(std::min(Plan.Source, OfOffset), At),
                          Copy.isVolatile() && !readsParameter(Copy)));
    At += Size;
  }
  Value *Dest = offsetBy(Copy.getRawDest(), Offset);
  for (auto [At, Part] : Parts)
    Builder.CreateAlignedStore(
        Part, offsetBy(Dest, number(At)),
        commonAlignment(std::min(Plan.Dest, OfOffset), At), Copy.isVolatile());
}

void Emitter::emitIf(Value *Condition, function_ref<void()> Body) {
  if (auto *Known = dyn_cast<ConstantInt>(Condition))
    return Known->isOne() ? Body() : void();
  Instruction *Next = &*Builder.GetInsertPoint();
  moveTo(SplitBlockAndInsertIfThen(Condition, Next, /*Unreachable=*/false));
  Body();
  moveTo(Next);
}

static void forbidUnrolling(BranchInst &Latch) {
  LLVMContext &Context = Latch.getContext();
  MDNode *Property =
      MDNode::get(Context, MDString::get(Context, "llvm.loop.unroll.disable"));
  Latch.setMetadata(LLVMContext::MD_loop, makePostTransformationMetadata(
                                              Context, nullptr, {}, Property));
}

void Emitter::emitBatches(bool Descending) {
  if (uint64_t Bytes = constantLength();
      Bytes <= std::min(MaxStraightBytes, MaxStraightAccesses * Narrow)) {
    for (uint64_t I = 0, Count = Bytes / BatchBytes; I < Count; ++I)
      emitPiece(number((Descending ? Count - 1 - I : I) * BatchBytes),
                Align(BatchBytes), BatchBytes);
    return;
  }
  Value *End = lengthRoundedDownTo(BatchBytes);
  emitIf(Builder.CreateIsNotNull(End), [&] {
    Instruction *Next = &*Builder.GetInsertPoint();
    BasicBlock *Before = Next->getParent();
    BasicBlock *Loop = Before->splitBasicBlock(Next, "copy.loop");
    BasicBlock *After = Loop->splitBasicBlock(Next, "copy.done");
    Instruction *FallThrough = Loop->getTerminator();
    moveTo(FallThrough);
    PHINode *Position = Builder.CreatePHI(Length->getType(), 2);
    Value *Stepped = Descending
                         ? Builder.CreateNUWSub(Position, number(BatchBytes))
                         : Builder.CreateNUWAdd(Position, number(BatchBytes));
    Position->addIncoming(Descending ? End : number(0), Before);
    Position->addIncoming(Stepped, Loop);
    emitPiece(Descending ? Stepped : Position, Align(BatchBytes), BatchBytes);
    BranchInst *Latch = Builder.CreateCondBr(
        Builder.CreateICmpEQ(Stepped, Descending ? number(0) : End), After,
        Loop);
    // The batch is the unrolled body. ptxas would repeat it four times, and
    // hold 64 registers for a copy that may well be short.
    if (!isa<Constant>(Length))
      forbidUnrolling(*Latch);
    FallThrough->eraseFromParent();
    moveTo(Next);
  });
}

void Emitter::emitTailPiece(uint64_t Bytes) {
  emitIf(Builder.CreateIsNotNull(Builder.CreateAnd(Length, Bytes)), [&] {
    emitPiece(lengthRoundedDownTo(2 * Bytes), Align(2 * Bytes), Bytes);
  });
}

void Emitter::emitInOrder(bool Descending) {
  KnownBits LengthBits = computeKnownBits(Length, Copy.getDataLayout());
  SmallVector<uint64_t> Tail;
  for (uint64_t Bytes = BatchBytes / 2; Bytes > 0; Bytes /= 2)
    if (!LengthBits.Zero[Log2_64(Bytes)])
      Tail.push_back(Bytes);
  if (Descending)
    std::reverse(Tail.begin(), Tail.end());
  else
    emitBatches(Descending);
  for (uint64_t Bytes : Tail)
    emitTailPiece(Bytes);
  if (Descending)
    emitBatches(Descending);
}

void Emitter::emit() {
  if (Plan.Order != CopyOrder::DecidedAtRunTime)
    return emitInOrder(Plan.Order == CopyOrder::Descending);
  if (constantLength() <= std::min(MaxHeldBytes, MaxStraightAccesses * Narrow))
    return emitPiece(number(0), Align(BatchBytes), constantLength());

  // The back end miscompiles a comparison of a parameter's address, but takes
  // ptrtoint for an escape and then gets it right.
  Value *Dest = Copy.getRawDest();
  Value *Source = cast<MemTransferInst>(Copy).getRawSource();
  Type *Common = Dest->getType() == Source->getType() ? Dest->getType()
                                                      : Builder.getPtrTy();
  auto AddressOf = [&](Value *Pointer) {
    return Builder.CreatePtrToInt(Builder.CreateAddrSpaceCast(Pointer, Common),
                                  Length->getType());
  };
  Value *DestAddress = AddressOf(Dest);
  Instruction *Down = nullptr, *Up = nullptr;
  SplitBlockAndInsertIfThenElse(
      Builder.CreateICmpUGT(DestAddress, AddressOf(Source)), Copy.getIterator(),
      &Down, &Up);
  moveTo(Down);
  emitInOrder(/*Descending=*/true);
  moveTo(Up);
  emitInOrder(/*Descending=*/false);
}

bool readsParameter(const MemIntrinsic &Copy) {
  const auto *Transfer = dyn_cast<MemTransferInst>(&Copy);
  if (!Transfer)
    return false;
  const auto *Param =
      dyn_cast<Argument>(getUnderlyingObject(Transfer->getRawSource()));
  return Param && Param->hasByValAttr();
}

void emitCopy(MemIntrinsic &Copy, const CopyPlan &Plan) {
  Emitter(Copy, Plan).emit();
  Copy.eraseFromParent();
}

} // namespace nvptxopt
