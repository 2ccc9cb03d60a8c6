#include "tool/fuzz/harness/Reference.h"
#include "tool/fuzz/executor/Executor.h"
#include "tool/fuzz/harness/Modules.h"

#include "llvm/Support/Endian.h"

#include <functional>

using namespace llvm;
using namespace nvptxopt::oracle;

namespace nvptxopt::fuzz {

constexpr uint64_t StepsOfMain = 20'000'000;

Launch Reference::launchOf(const Kernel *Entry) const {
  if (Which.RunsMain)
    return {.Kernel = MainKernel, .Steps = StepsOfMain};
  return {.Threads = Entry->Threads.value_or(Which.Threads),
          .Blocks = Which.Blocks};
}

Comparison Reference::compareKernels(Runner After) {
  if (!Loaded)
    if (Error Problem = loadProgram(IR, Semantics::Source, "").moveInto(Loaded))
      return {Verdict::NotSupported, toString(std::move(Problem))};
  unsigned Trials = Which.RunsMain ? 1 : Which.Thorough ? 4 : 2;
  std::optional<Comparison> Weakest;
  for (const Kernel &Entry : Loaded->Kernels) {
    if (Which.RunsMain && Entry.Name != MainKernel)
      continue;
    Comparison One =
        compareKernel(*Loaded, Entry, After, launchOf(&Entry), Trials);
    if (One.Result == Verdict::Different)
      return One;
    if (!Weakest || Weakest->Result == Verdict::Same)
      Weakest = One;
  }
  return Weakest.value_or(Comparison{Verdict::NotSupported, "no kernel"});
}

/// The oracle is asked only to explain a failure.
Comparison Reference::checkMain(Runner After) {
  const Parameter Result{.Size = 8, .Fields = {{Field::Pointer, 0, 64}}};
  Launch Setup = launchOf(nullptr);
  Outcome Run = After(makeArguments({Result}, Setup), Setup, /*Garbage=*/0xa5);
  if (Run.How == Ending::NotSupported)
    return {Verdict::NotSupported, Run.Problem};
  if (Run.How == Ending::Finished) {
    auto Status =
        static_cast<int>(support::endian::read32le(Run.Buffers[0].data()));
    if (!Status)
      return {};
    Run.Problem = "main returns " + std::to_string(Status);
  }
  Comparison Second = compareKernels(After);
  if (Run.How == Ending::OutOfSteps || Second.Result == Verdict::Undefined)
    return Second;
  if (Second.Result == Verdict::Same)
    Run.Problem += ", as it does in the input";
  return {Verdict::Different, Run.Problem};
}

Comparison Reference::judge(Runner After) {
  return Which.RunsMain ? checkMain(After) : compareKernels(After);
}

Comparison Reference::compareWithIr(const std::string &After) {
  Expected<Program> Code = loadProgram(After, Semantics::Source, "");
  if (!Code)
    return {Verdict::NotSupported, toString(Code.takeError())};
  return judge(std::bind_front(executeByName, std::cref(*Code)));
}

Comparison Reference::compareWithPtx(std::vector<std::string> Modules) {
  Comparison Result;
  for (size_t Orders = Modules.size(); Orders && Result.Result == Verdict::Same;
       --Orders, std::ranges::reverse(Modules)) {
    Expected<executor::Program> Code = executor::Program::load(Modules);
    if (!Code)
      return {Verdict::NotSupported, toString(Code.takeError())};
    Result = judge([&](Arguments Values, const Launch &Setup, uint8_t Garbage) {
      return Code->run(std::move(Values), Setup, Garbage);
    });
  }
  return Result;
}

} // namespace nvptxopt::fuzz
