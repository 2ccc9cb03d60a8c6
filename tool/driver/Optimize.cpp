#include "tool/driver/Optimize.h"
#include "passes/optimizer/GpuOptimizer.h"
#include "tool/driver/PassRunner.h"
#include "tool/driver/Target.h"
#include "tool/parallel/SplitOptimizer.h"

using namespace llvm;

namespace nvptxopt {

void optimizeInParallel(const Job &Work, Module &M, StringRef Level) {
  optimizeInPieces(Work.splitOptions(), M, [&](Module &Piece) {
    std::shared_ptr<TargetMachine> Machine =
        machineFor(Work, Piece, Work.Settings.Passes.Target.minimumPtx());
    PassRunner Runner(Work, Piece, Machine.get());
    if (Work.WatchInside)
      Work.WatchInside(Runner.callbacks());
    runOptimizer({{Level}, Work.Settings.Passes, Runner.builder()}, Piece,
                 Runner.analyses());
  });
}

} // namespace nvptxopt
