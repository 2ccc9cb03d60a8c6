#include "tool/fuzz/machine/Machine.h"

#include "gmock/gmock.h"

#include <set>

using namespace nvptxopt::machine;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

Outcome runThreads(Dim3 Threads, llvm::function_ref<void(Machine &)> Body) {
  Launch Setup{.Threads = Threads};
  Machine Gpu({}, {}, Setup, 0);
  return Gpu.run([&] { Body(Gpu); });
}

TEST(Machine, BarriersCountTheirThreads) {
  std::vector<unsigned> Counts(70);
  Outcome Run = runThreads({35, 2}, [&](Machine &Gpu) {
    unsigned Id = Gpu.thread().Id;
    if (Id < 64)
      Gpu.barrier({.Id = 1, .Threads = 64, .Waits = Id < 32});
    Counts[Id] = Gpu.barrier({.Predicate = Id % 7 == 0}).True;
  });
  EXPECT_EQ(Run.How, Ending::Finished) << Run.Problem;
  EXPECT_THAT(Counts, Each(10));
}

TEST(Machine, LanesExchangeValuesWithinTheirMask) {
  std::vector<uint64_t> Got(4);
  runThreads(4, [&](Machine &Gpu) {
    unsigned Lane = Gpu.thread().lane();
    const Meeting &Met = Gpu.meet(Lane < 2 ? 3 : 12, 1, {10 + Lane});
    Got[Lane] = Met.Values[Lane ^ 1][0];
  });
  EXPECT_THAT(Got, ElementsAre(11, 10, 13, 12));
}

TEST(Machine, TrapsWhenLanesDoNotArriveTogether) {
  auto Meets = [](Machine &Gpu) { Gpu.meet(3, Gpu.thread().Id); };
  auto Waits = [](Machine &Gpu) { Gpu.barrier({.Site = 1 + Gpu.thread().Id}); };
  EXPECT_THAT(runThreads(2, Meets).Problem, HasSubstr("a warp operation"));
  EXPECT_THAT(runThreads(2, Waits).Problem, HasSubstr("an aligned barrier"));
}

TEST(Machine, ASpinningThreadLetsOthersRun) {
  std::set<unsigned> Started;
  Outcome Run = runThreads(2, [&](Machine &Gpu) {
    Started.insert(Gpu.thread().Id);
    while (Started.size() < 2)
      Gpu.step();
  });
  EXPECT_EQ(Run.How, Ending::Finished);
}

TEST(Machine, OffsetZeroIsNotNull) {
  Region Shared(Space::Shared);
  Address Generic = toGeneric(Shared.addAtZero({Bytes(4)}), Space::Shared);
  EXPECT_EQ(windowOf(Generic), Space::Shared);
  EXPECT_EQ(windowOf(0), Space::Global);
  EXPECT_NE(Shared.find(static_cast<uint32_t>(Generic), 4), nullptr);
}

} // namespace
