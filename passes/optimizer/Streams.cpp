#include "passes/optimizer/Streams.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/optimizer/FastLoop.h"
#include "passes/optimizer/LoopCourse.h"
#include "passes/optimizer/LoopFacts.h"
#include "passes/optimizer/LoopGuard.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

using namespace llvm;

namespace nvptxopt {

/// Each takes two registers.
constexpr unsigned MostStreams = 8;

SmallVector<Stream, 2> streamsOf(const LoopCourse &Course) {
  ScalarEvolution &Scev = Course.scev();
  SmallVector<Stream, 2> Streams;
  for (Instruction *I : instructionsOf(Course.loop())) {
    if (!accesses(*I, NVPTXAS::ADDRESS_SPACE_GLOBAL))
      continue;
    Value *Address = getLoadStorePointerOperand(I);
    std::optional<Walk> Path = walkOf(*Address, Course);
    if (!Path || Path->Step->isZero())
      continue;
    std::optional<APInt> Distance;
    Stream *Near = find_if(Streams, [&](const Stream &Other) {
      if (Other.Path.Step == Path->Step &&
          Other.Path.Start->getType() == Path->Start->getType())
        Distance =
            Scev.computeConstantDifference(Path->Start, Other.Path.Start);
      return Distance.has_value();
    });
    if (Distance) {
      Near->Accesses.push_back({I, *Distance});
      append_range(Near->Path.Assumed, Path->Assumed);
    } else
      Streams.push_back(
          {*Path, {{I, APInt(Scev.getTypeSizeInBits(Address->getType()), 0)}}});
  }
  if (Streams.size() > MostStreams)
    Streams.clear();
  return Streams;
}

/// A step is added in one instruction if it is a 32-bit number of elements. The
/// product of two such numbers, as in a walk down a column, nearly always is.
static Value *emitStep(const SCEV *Step, LoopGuard &Guard,
                       ScalarEvolution &Scev) {
  const auto *Product = dyn_cast<SCEVMulExpr>(Step);
  if (!Product || !Step->getType()->isIntegerTy(64) ||
      Product->getNumOperands() < 3 ||
      !isa<SCEVConstant>(Product->getOperand(0)))
    return Guard.expand(Step);
  SmallVector<const SCEV *> Factors(drop_begin(Product->operands()));
  const SCEV *Elements = Scev.getMulExpr(Factors);
  Guard.requireSignedWord(Guard.expand(Elements));
  Value *Short =
      Guard.expand(Scev.getTruncateExpr(Elements, Guard.getInt32Ty()));
  return Guard.CreateMul(Guard.CreateSExt(Short, Step->getType()),
                         Guard.expand(Product->getOperand(0)));
}

void prepare(Stream &Pointer, LoopGuard &Guard, const LoopCourse &Course) {
  Guard.requireNoWrap(Pointer.Path, Course);
  Pointer.Start = Guard.expand(Pointer.Path.Start);
  Pointer.Step = emitStep(Pointer.Path.Step, Guard, Course.scev());
}

void advance(FastLoop &Fast, const Stream &Pointer) {
  PHINode *Phi = Fast.newVariable(*Pointer.Start, "stream");
  bool ReadsEarly =
      any_of(Pointer.Accesses, std::mem_fn(&Stream::Access::IsEarly));
  IRBuilder<> Builder(Fast.header(), Fast.header()->getFirstInsertionPt());
  Value *Now = Phi;
  for (unsigned Turn = 0; Turn < Fast.turns(); ++Turn) {
    for (const auto &[Original, Distance, IsEarly] : Pointer.Accesses) {
      Instruction *Copy = Fast.copyOf(Turn, Original);
      setAddress(*Copy, *Builder.CreatePtrAdd(Now, Builder.getInt(Distance)));
      if (!IsEarly)
        continue;
      if (&*Builder.GetInsertPoint() == Copy)
        Builder.SetInsertPoint(Copy->getNextNode());
      else
        Copy->moveBefore(Builder.GetInsertPoint());
    }
    if (!ReadsEarly || Turn + 1 == Fast.turns())
      Builder.SetInsertPoint(Fast.endOf(Turn));
    Now = Builder.CreatePtrAdd(Now, Pointer.Step);
  }
  Phi->addIncoming(Now, Fast.latch()->getParent());
}

} // namespace nvptxopt
