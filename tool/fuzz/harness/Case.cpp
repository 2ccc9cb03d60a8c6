#include "tool/fuzz/harness/Case.h"
#include "passes/Registry.h"
#include "tool/fuzz/generator/Generator.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptxopt::fuzz {

constexpr StringLiteral FlagsMark = "; FLAGS:";

std::string Case::text() const {
  return (FlagsMark + " " + Flags + "\n" + IR).str();
}

Case Case::fromText(const std::string &Text) {
  auto [Comments, Rest] = StringRef(Text).split(FlagsMark);
  auto [Flags, IR] = Rest.split('\n');
  return {Rest.empty() ? Text : IR.str(), Flags.trim().str()};
}

static std::string anyPass(Choices &Dice) {
  // As in the back end: alone, LLVM's inference casts an offset into a generic
  // variable to the space of whatever it is selected against.
  constexpr const char *InferSpaces =
      "generic-to-nvvm,function(infer-address-spaces)";
  if (Dice.oneIn(6))
    return Dice.from({"function(sroa)", "function(early-cse)",
                      "function(instcombine<no-verify-fixpoint>)",
                      "function(simplifycfg)", InferSpaces,
                      "cgscc(function-attrs)", "cgscc(inline)"});
  RegisteredPass Pass = Dice.from(registeredPasses());
  // The optimiser's passes run in the cases that have a level.
  if (Pass.Form != RegisteredPass::Plain && Pass.Form != RegisteredPass::Group)
    Pass = registeredPasses().front();
  // Once it is assembly, an atomic on the stack can no longer be made plain.
  if (Pass.Name == "lower-atomics")
    return "copy-byval-params,lower-private-atomics,lower-atomics";
  SmallVector<StringRef> Parameters;
  SplitString(Pass.Parameters, Parameters, ";|");
  if (!Parameters.empty() && Dice.oneIn(2))
    return (Pass.Name + "<" + Dice.from(ArrayRef(Parameters)) + ">").str();
  return Pass.Name.str();
}

static std::string anyPipeline(Choices &Dice) {
  std::vector<std::string> Passes;
  for (unsigned Count = Dice.between(4, 24); Count; --Count)
    // The check would reject what a pass that was left out should lower.
    if (std::string Pass = anyPass(Dice); !Pass.starts_with("check-nvptx"))
      Passes.push_back(Pass);
  return "-passes=" + join(Passes, ",");
}

std::string generateFlags(Choices &Dice) {
  std::string Flags =
      Dice.from({"-mcpu=sm_75", "-mcpu=sm_80", "-mcpu=sm_90", "-mcpu=sm_90",
                 "-mcpu=sm_120", "-mcpu=sm_75 -mattr=+ptx75"});
  unsigned Pipeline = Dice.below(20);
  if (Pipeline < 3)
    Flags += " " + anyPipeline(Dice);
  else if (Pipeline < 8)
    Flags += Dice.from({" -O1", " -O2", " -O3", " -O3", " -Os", " -Oz"});
  else if (Pipeline < 10)
    Flags += " -O0";
  for (const char *Switch :
       {" -g", " --per-lane-loads=false", " --kernel-arg-info"})
    if (Dice.oneIn(8))
      Flags += Switch;
  if (Dice.oneIn(6))
    Flags += " -split-cost=1";
  if (Dice.oneIn(4))
    Flags += Dice.from({" --internalize", " --relocatable"});
  return Flags;
}

Case generateCase(Choices Dice, const Recipe &Fixed) {
  std::string Flags =
      Fixed.Flags.value_or(generateFlags(Dice)) + Fixed.MoreFlags;
  auto Has = [&](StringRef Text) { return StringRef(Flags).contains(Text); };
  Traits Allowed{.Guarded = !Has("function(") && !Has("cgscc("),
                 .Without = Fixed.Without};
  Allowed.Relocatable = Has("--relocatable");
  Allowed.Matrices = Has("-mcpu=") && !Has("sm_7");
  Allowed.TwoModules = !Has("-passes=") &&
                       !(Allowed.Relocatable && Has("--internalize")) &&
                       Allowed.has("two-modules") &&
                       (Allowed.Relocatable ? !Dice.oneIn(4) : Dice.oneIn(20));
  return {generateModule(Dice, Allowed), Flags};
}

} // namespace nvptxopt::fuzz
