#include "tool/fuzz/oracle/Oracle.h"
#include "tool/fuzz/oracle/Program.h"

#include <functional>

using namespace llvm;

namespace nvptxopt::oracle {

constexpr uint8_t Garbage = 0xa5, OtherGarbage = 0x5a;
/// A pass may turn one step into a loop, as it does with a memcpy.
constexpr uint64_t StepAllowance = 20;

Outcome run(const std::string &IR, const Launch &Setup, Semantics Rules) {
  Expected<Program> Code = loadProgram(IR, Rules, Setup.Kernel);
  if (!Code)
    return {Ending::NotSupported, toString(Code.takeError())};
  const Kernel *Entry = Code->findKernel(Setup.Kernel);
  if (!Entry)
    return {Ending::NotSupported, "no such kernel"};
  return execute(*Code, *Entry, makeArguments(Entry->Parameters, Setup), Setup,
                 Garbage);
}

Outcome executeByName(const Program &Code, Arguments Values,
                      const Launch &Setup, uint8_t Garbage) {
  const Kernel *Entry = Code.findKernel(Setup.Kernel);
  if (!Entry || Entry->Parameters.size() != Values.Parameters.size())
    return {Ending::Trapped,
            "'" + Setup.Kernel + "' is gone, or has other parameters"};
  return execute(Code, *Entry, std::move(Values), Setup, Garbage);
}

static Comparison compareOnce(const Program &Before, const Kernel &Original,
                              Runner After, const Launch &Setup) {
  Arguments Values = makeArguments(Original.Parameters, Setup);
  Outcome Expected = execute(Before, Original, Values, Setup, Garbage);
  if (Expected.How == Ending::NotSupported)
    return {Verdict::NotSupported, Expected.Problem};
  if (Expected.How != Ending::Finished)
    return {Verdict::Undefined, Expected.Problem};

  Launch Longer = Setup;
  Longer.Steps *= StepAllowance;
  Outcome Actual = After(Values, Longer, OtherGarbage);
  if (Actual.How == Ending::NotSupported)
    return {Verdict::NotSupported, Actual.Problem};
  std::string Problem = Actual.How == Ending::Finished
                            ? difference(Expected, Actual)
                            : Actual.Problem;
  if (Problem.empty())
    return {};

  Outcome Again = execute(Before, Original, Values, Setup, OtherGarbage);
  if (Again.How != Ending::Finished || !difference(Expected, Again).empty())
    return {Verdict::Undefined, "the result depends on uninitialised memory"};
  return {Verdict::Different, Problem};
}

Comparison compareKernel(const Program &Before, const Kernel &Original,
                         Runner After, Launch Setup, unsigned Trials) {
  Setup.Kernel = Original.Name;
  Comparison Last;
  bool Judged = false;
  for (; Trials; --Trials, ++Setup.Seed) {
    Last = compareOnce(Before, Original, After, Setup);
    if (Last.Result == Verdict::Different)
      return Last;
    Judged |= Last.Result == Verdict::Same;
  }
  return Judged ? Comparison() : Last;
}

Comparison compare(const std::string &Before, const std::string &After,
                   const Launch &Setup, Semantics AfterRules, unsigned Trials) {
  Expected<Program> Old = loadProgram(Before, Semantics::Source, Setup.Kernel);
  if (!Old)
    return {Verdict::NotSupported, toString(Old.takeError())};
  Expected<Program> New = loadProgram(After, AfterRules, Setup.Kernel);
  if (!New)
    return {Verdict::NotSupported, toString(New.takeError())};

  Comparison Result{Verdict::NotSupported, "no such kernel"};
  for (const Kernel &Original : Old->Kernels) {
    if (!Setup.Kernel.empty() && Original.Name != Setup.Kernel)
      continue;
    Result = compareKernel(*Old, Original,
                           std::bind_front(executeByName, std::cref(*New)),
                           Setup, Trials);
    if (Result.Result != Verdict::Same)
      break;
  }
  return Result;
}

} // namespace nvptxopt::oracle
