// Hardening and tracing flags meant for the host leak into device code. A GPU
// has no run time behind them, and the back end either aborts or prints host
// assembly into the PTX. None of them changes what a function computes, so
// this pass removes them.

#include "passes/frontend/InputPasses.h"
#include "passes/support/PassContext.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

static constexpr Attribute::AttrKind StackGuards[] = {
    Attribute::StackProtect, Attribute::StackProtectStrong,
    Attribute::StackProtectReq, Attribute::SafeStack};

static constexpr StringLiteral PatchPoints[] = {
    "fentry-call", "function-instrument", "patchable-function-entry",
    "patchable-function-prefix", "xray-instruction-threshold"};

/// Each names a function to call, such as mcount.
static constexpr StringLiteral ProfilingHooks[] = {
    "instrument-function-entry", "instrument-function-entry-inlined",
    "instrument-function-exit", "instrument-function-exit-inlined"};

static bool isDefined(const Module &M, StringRef Name) {
  const Function *F = M.getFunction(Name);
  return F && !F->isDeclaration();
}

static bool dropAttributes(Function &F) {
  AttributeList Before = F.getAttributes();
  for (Attribute::AttrKind Kind : StackGuards)
    F.removeFnAttr(Kind);
  for (StringRef Kind : PatchPoints)
    F.removeFnAttr(Kind);
  for (StringRef Kind : ProfilingHooks)
    if (Attribute Hook = F.getFnAttribute(Kind);
        Hook.isValid() && !isDefined(*F.getParent(), Hook.getValueAsString()))
      F.removeFnAttr(Kind);
  return F.getAttributes() != Before;
}

/// Sanitizers put data next to a function's code, which a GPU cannot read.
static bool dropDataInCode(Function &F) {
  bool Changed = F.hasPrefixData() || F.hasPrologueData();
  if (Changed) {
    F.setPrefixData(nullptr);
    F.setPrologueData(nullptr);
  }
  for (unsigned Kind : {LLVMContext::MD_func_sanitize,
                        LLVMContext::MD_kcfi_type, LLVMContext::MD_pcsections})
    Changed |= F.eraseMetadata(Kind);
  return Changed;
}

bool dropHostAttributes(Module &M, PassContext &Context) {
  bool Changed = false;
  for (Function &F : M) {
    bool Dropped = dropAttributes(F);
    Dropped |= dropDataInCode(F);
    if (Dropped && !F.isDeclaration())
      Context.remark(F, "dropped hardening or tracing that only a host has");
    Changed |= Dropped;
  }
  return Changed;
}

} // namespace nvptxopt
