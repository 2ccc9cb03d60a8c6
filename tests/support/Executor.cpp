#include "tests/support/Executor.h"
#include "tool/fuzz/oracle/Program.h"

namespace nvptxopt::test {

using machine::Ending;
using machine::Outcome;

static KernelRun expectFinished(Outcome Result) {
  EXPECT_TRUE(Result.How == Ending::Finished)
      << (Result.How == Ending::NotSupported ? "not supported: "
                                             : "the PTX did not finish: ")
      << Result.Problem;
  return {std::move(Result)};
}

KernelRun runLinkedPtx(const std::vector<std::string> &Modules,
                       const Launch &Setup) {
  return expectFinished(executor::runPtx(Modules, Setup));
}

KernelRun runPtxKernel(const std::string &Ptx, const Launch &Setup) {
  return runLinkedPtx({Ptx}, Setup);
}

int statusOfPtxMain(const std::string &Ptx) {
  return static_cast<int>(expectFinished(executor::runPtxMain(Ptx)).Returned);
}

/// An empty string if the two agree.
static std::string compareKernel(const oracle::Program &Source,
                                 const oracle::Kernel &Kernel,
                                 const executor::Program &Final, Launch Setup) {
  constexpr unsigned Trials = 8, StepAllowance = 20;
  constexpr uint8_t Garbage[] = {0xa5, 0x5a};
  Setup.Kernel = Kernel.Name;
  std::string Unjudged;
  bool IsJudged = false;
  for (unsigned Trial = 0; Trial < Trials; ++Trial, ++Setup.Seed) {
    machine::Arguments Values = makeArguments(Kernel.Parameters, Setup);
    Outcome Expected =
        execute(Source, Kernel, Values, Setup, Garbage[Trial % 2]);
    if (Expected.How != Ending::Finished) {
      Unjudged = "the IR does not finish: " + Expected.Problem;
      continue;
    }
    Launch Longer = Setup;
    Longer.Steps *= StepAllowance;
    Outcome Actual = Final.run(Values, Longer, Garbage[1 - Trial % 2]);
    if (Actual.How == Ending::NotSupported)
      return "not supported: " + Actual.Problem;
    if (Actual.How != Ending::Finished)
      return Actual.Problem;
    if (std::string Found = difference(Expected, Actual); !Found.empty())
      return Found;
    IsJudged = true;
  }
  return IsJudged ? "" : Unjudged;
}

testing::AssertionResult sameBehaviourAsPtx(const std::string &IR,
                                            const Arguments &Flags,
                                            const Launch &Setup) {
  auto Source = loadProgram(IR, Semantics::Source, Setup.Kernel);
  if (!Source)
    return testing::AssertionFailure()
           << "not supported as IR: " << toString(Source.takeError());
  std::string Ptx = ptxFor(IR, Flags);
  auto Final = executor::Program::load(Ptx);
  if (!Final)
    return testing::AssertionFailure()
           << "not supported as PTX: " << toString(Final.takeError());
  if (!Source->findKernel(Setup.Kernel))
    return testing::AssertionFailure() << "no such kernel";
  for (const oracle::Kernel &Kernel : Source->Kernels)
    if (Setup.Kernel.empty() || Kernel.Name == Setup.Kernel)
      if (std::string Problem = compareKernel(*Source, Kernel, *Final, Setup);
          !Problem.empty())
        return testing::AssertionFailure() << Problem << " in:\n" << Ptx;
  return testing::AssertionSuccess();
}

} // namespace nvptxopt::test
