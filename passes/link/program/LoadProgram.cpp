#include "passes/link/program/LoadProgram.h"
#include "passes/link/program/LinkInputs.h"
#include "passes/link/reader/Target.h"
#include "passes/nvvm/CudaAtomics.h"

using namespace llvm;

namespace nvptxopt {

static Expected<std::vector<Input>> readAll(ArrayRef<MemoryBufferRef> Files,
                                            LLVMContext &Context,
                                            StringRef RequestedTriple) {
  std::vector<Source> Sources;
  for (MemoryBufferRef File : Files)
    if (Error Problem = collectSources(File, ForeignMembers::Refuse, Sources))
      return Problem;
  if (Sources.empty())
    return createStringError("no module to compile: every archive is empty");

  std::vector<Input> Inputs;
  for (const Source &From : Sources)
    if (Error Problem = readInput(From, Context, RequestedTriple)
                            .moveInto(Inputs.emplace_back()))
      return Problem;
  return Inputs;
}

Expected<std::unique_ptr<Module>> loadProgram(ArrayRef<MemoryBufferRef> Files,
                                              LLVMContext &Context,
                                              const LoadOptions &Options) {
  if (!Options.Triple.empty() && !Triple(Options.Triple).isNVPTX())
    return createStringError("'" + Options.Triple + "' is not an NVPTX triple");
  std::vector<Input> Inputs;
  if (Error Problem = readAll(Files, Context, Options.Triple).moveInto(Inputs))
    return Problem;
  if (Error Problem = unifyTargets(Inputs, Options.Triple))
    return Problem;
  if (Inputs.size() == 1)
    return std::move(Inputs.front().IR);

  if (Options.BeforeLinking) {
    for (const Input &In : Inputs)
      Options.BeforeLinking(*In.IR);
    // The program will bear the marks of every input's frontend.
    declareExactAtomics(*Inputs.front().IR);
  }
  return linkInputs(std::move(Inputs));
}

} // namespace nvptxopt
