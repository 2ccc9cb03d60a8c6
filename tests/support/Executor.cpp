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
  constexpr unsigned Trials = 8;
  for (const oracle::Kernel &Kernel : Source->Kernels) {
    if (!Setup.Kernel.empty() && Kernel.Name != Setup.Kernel)
      continue;
    auto [Result, Detail] = compareKernel(
        *Source, Kernel, [&](const auto &...Run) { return Final->run(Run...); },
        Setup, Trials);
    if (Result == oracle::Verdict::Different)
      return testing::AssertionFailure() << Detail << " in:\n" << Ptx;
    if (Result != oracle::Verdict::Same)
      return testing::AssertionFailure() << "cannot be judged: " << Detail;
  }
  return testing::AssertionSuccess();
}

} // namespace nvptxopt::test
