// The back end stops at its first problem, often with a crash report, and lets
// others through to ptxas or to a wrong result. This pass reports them all, in
// the user's terms, and changes nothing.
//
// check-nvptx<early> runs before LLVM's optimiser, for the mistakes that the
// optimiser would hide. It looks only at code that the optimiser must keep.

#include "passes/nvvm/Kernels.h"
#include "passes/nvvm/SharedVariables.h"
#include "passes/nvvm/Variables.h"
#include "passes/verify/Checks.h"
#include "passes/verify/LiveCode.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace nvptxopt {

static void report(PassContext &Context, const Value &At,
                   const Problem &Found) {
  if (!Found.empty())
    Context.error(At, Found);
}

static Problem problemWithInstruction(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    if (Problem Found = problemWithCall(*Call); !Found.empty())
      return Found;
  for (auto *Check : {problemWithTypes, problemWithWrite, problemWithAccess})
    if (Problem Found = Check(I); !Found.empty())
      return Found;
  return "";
}

static void checkVariables(const Module &M, const ReachedSymbols &Used,
                           bool OnlyUsed, PassContext &Context) {
  for (const GlobalVariable &Variable : M.globals())
    if (!isCompilerMetadata(Variable) && (!OnlyUsed || Used.contains(Variable)))
      report(Context, Variable,
             problemWithVariable(Variable, Used.contains(Variable)));
}

/// Only a pipeline without clear-shared-variables leaves one, or a library that
/// is linked after it. IR output may yet meet that pass.
static void checkZeroedShared(const Module &M, const ReachedSymbols &Used,
                              PassContext &Context) {
  if (!Context.options().WritesPtx)
    return;
  for (const GlobalVariable &Variable : M.globals())
    if (Used.contains(Variable) && sharedStartOf(Variable) == SharedStart::Zero)
      Context.error(Variable, "shared variable " + describe(Variable) +
                                  " will not start as zero; run the "
                                  "clear-shared-variables pass first");
}

static void checkEarly(const Module &M, PassContext &Context) {
  ReachedSymbols Used(/*BeforeOptimizer=*/true);
  for (const Function &F : M)
    if (isKernel(F) || !F.isDiscardableIfUnused())
      Used.addRoot(F);
  checkVariables(M, Used, /*OnlyUsed=*/true, Context);
  for (const Function &F : M)
    if (Used.contains(F))
      for (const BasicBlock *Block : liveBlocks(F, /*BeforeOptimizer=*/true))
        for (const Instruction &I : *Block)
          report(Context, I, problemWithWrite(I));
}

static void checkFunction(const Function &F, PassContext &Context) {
  report(Context, F, problemWithDefinition(F));
  report(Context, F, problemWithSignature(F));
  for (const BasicBlock *Block : liveBlocks(F))
    for (const Instruction &I : *Block)
      if (Problem Found = problemWithInstruction(I);
          !Found.empty() && !isDead(I))
        Context.error(I, Found);
}

/// What the PTX will refer to: the back end prints every definition.
static ReachedSymbols symbolsInPtx(const Module &M) {
  ReachedSymbols Used;
  for (const Function &F : M)
    if (!F.isDeclarationForLinker())
      Used.addRoot(F);
  for (const GlobalVariable &Variable : M.globals())
    if (!Variable.isDeclarationForLinker() && !isCompilerMetadata(Variable) &&
        Variable.getInitializer()->needsRelocation())
      Used.addRoot(Variable);
  return Used;
}

/// Output that will be linked later can be entered by any visible function.
static bool hasNoEntryPoint(const Module &M, const PassContext &Context) {
  bool IsLinkedLater = !Context.options().Link.RequireDefinitions;
  return none_of(M, [&](const Function &F) {
    return !F.isDeclaration() &&
           (isKernel(F) || (IsLinkedLater && !F.hasLocalLinkage()));
  });
}

static void checkLate(const Module &M, PassContext &Context) {
  ReachedSymbols Used = symbolsInPtx(M);
  checkVariables(M, Used, /*OnlyUsed=*/false, Context);
  checkZeroedShared(M, Used, Context);
  for (const GlobalIFunc &Indirect : M.ifuncs())
    if (Used.contains(Indirect))
      Context.error(describe(Indirect) +
                    " is an ifunc, which no GPU loader resolves; call one "
                    "implementation directly");
  for (const Function &F : M)
    if (!F.isDeclarationForLinker())
      checkFunction(F, Context);
  if (!usesCudaInterface(M))
    checkOpenClImages(M, Context);
  checkVersions(M, Context);
  checkMemoryLimits(M, Context);
  checkGenericConstants(M, Context);
  if (Context.options().Link.RequireDefinitions)
    checkUnresolvedSymbols(Used, Context);
  if (hasNoEntryPoint(M, Context))
    Context.warning("the module has no kernel, so nothing in it can be "
                    "launched; mark a function with --kernel=NAME");
}

bool checkNvptx(Module &M, PassContext &Context) {
  if (Context.hasParameter("early"))
    checkEarly(M, Context);
  else
    checkLate(M, Context);
  return false;
}

} // namespace nvptxopt
