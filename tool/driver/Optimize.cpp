#include "tool/driver/Optimize.h"
#include "passes/optimizer/GpuOptimizer.h"
#include "tool/driver/PassRunner.h"
#include "tool/parallel/SplitOptimizer.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/OptimizationLevel.h"

using namespace llvm;

namespace nvptxopt {
namespace {

struct NamedLevel {
  OptLevel Level;
  StringRef Name;
  const OptimizationLevel *InLlvm;
};

} // namespace

constexpr NamedLevel Levels[] = {{OptLevel::O1, "O1", &OptimizationLevel::O1},
                                 {OptLevel::O2, "O2", &OptimizationLevel::O2},
                                 {OptLevel::O3, "O3", &OptimizationLevel::O3},
                                 {OptLevel::Os, "Os", &OptimizationLevel::Os},
                                 {OptLevel::Oz, "Oz", &OptimizationLevel::Oz}};

static const NamedLevel &rowOf(OptLevel Level) {
  return *std::ranges::find(Levels, Level, &NamedLevel::Level);
}

std::optional<OptimizePass> OptimizePass::parse(const Job &Work,
                                                StringRef Text) {
  for (const NamedLevel &Row : Levels)
    if (Text == (name() + "<" + Row.Name + ">").str())
      return OptimizePass(Work, Row.Level);
  return std::nullopt;
}

void OptimizePass::printPipeline(raw_ostream &Out,
                                 function_ref<StringRef(StringRef)>) {
  Out << name() << '<' << rowOf(Level).Name << '>';
}

PreservedAnalyses OptimizePass::run(Module &M, ModuleAnalysisManager &) {
  optimizeInPieces(*Work, M, [&](Module &Piece) {
    PassRunner Runner(*Work, Piece);
    if (Work->WatchInside)
      Work->WatchInside(Runner.callbacks());
    ModulePassManager Passes =
        buildOptimizer(Runner.builder(), *rowOf(Level).InLlvm, Piece);
    Runner.run(Passes);
  });
  return PreservedAnalyses::none();
}

} // namespace nvptxopt
