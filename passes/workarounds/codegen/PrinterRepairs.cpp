#include "passes/workarounds/codegen/PrinterRepairs.h"
#include "passes/support/PassOptions.h"
#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/PrinterFaults.h"
#include "passes/workarounds/ptxas/DeadRecursion.h"
#include "passes/workarounds/ptxas/Frames.h"
#include "passes/workarounds/ptxas/Respellings.h"

using namespace llvm;

namespace nvptxopt {

PrinterRepairs::PrinterRepairs(Module &M, const PassOptions &Options)
    : Options(Options) {
  if (isWorkaroundOn(Options, "variable-order"))
    sortVariables(M);
  if (isWorkaroundOn(Options, "variable-cycles"))
    declareCyclesAhead(M);
  if (isWorkaroundOn(Options, "unreachable-blocks"))
    removeUnreachableCode(M);
  if (isWorkaroundOn(Options, "dropped-address-use"))
    keepAddressesTaken(M);
  if (isWorkaroundOn(Options, "delayed-large-loads"))
    pinLargeLoads(M);
  if (isWorkaroundOn(Options, "bfloat-denormals"))
    isolateBfloatOperations(M, Options.Target);
  if (isWorkaroundOn(Options, "half-denormals"))
    FlushingFloats = isolateHalfFlushes(M);
  if (isWorkaroundOn(Options, "params-beside-alloca"))
    copyParamsBesideAllocas(M);
  OwnFrames = functionsWithOwnFrames(M);
  if (isWorkaroundOn(Options, "dead-recursion"))
    Recursive = internalRecursiveFunctions(M);
  if (!Options.Link.RequireDefinitions &&
      isWorkaroundOn(Options, "opencl-linkage"))
    Linkage = unprintedLinkage(M);
  escapeAssembly(M);
}

void PrinterRepairs::repair(std::string &Ptx) const {
  ptx::Module Model(Ptx, ptx::Assembly::Opaque);
  ptx::Edits Changes(Ptx);
  if (isWorkaroundOn(Options, "variable-cycles"))
    completeForwardDeclarations(Model, Changes);
  if (isWorkaroundOn(Options, "negative-initializer-offsets"))
    respellNegativeOffsets(Model, Changes);
  if (isWorkaroundOn(Options, "file-name-escapes"))
    respellQuotesInPaths(Model, Changes);
  if (isWorkaroundOn(Options, "bfloat-ftz"))
    removeBfloatFlushes(Model, Changes);
  respellForPtxas(Model, Options, Changes);
  guardStackAddresses(Model, OwnFrames, Options, Changes);
  takeOwnAddresses(Model, Recursive, Changes);
  restoreHalfDenormals(Model, FlushingFloats, Changes);
  printLinkage(Model, Linkage, Changes);
  unescapeAssembly(Model, Changes);
  if (!Changes.empty())
    Ptx = Changes.apply();
  if (isWorkaroundOn(Options, "non-ascii-comments"))
    replaceUnreadableBytes(Ptx);
}

} // namespace nvptxopt
