#include "passes/optimizer/Streams.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/optimizer/FastLoop.h"
#include "passes/optimizer/LoopCourse.h"
#include "passes/optimizer/LoopFacts.h"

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
