// A generic access must find its address space at run time, and cannot use the
// read-only cache. The CUDA driver interface guarantees that the pointers which
// a kernel is launched with are global, but the back end uses that only when
// optimising, and not for first-class aggregates or copies.
//
//   %s = extractvalue { ptr, i64 } %param, 0
//   %v = load float, ptr %s                            ; before
//
//   %g = addrspacecast ptr %s to ptr addrspace(1)      ; after
//   %v = load float, ptr addrspace(1) %g
//
// This pass runs SpaceAnalysis on each kernel by itself, and rewrites the
// accesses that it proves global. A field that a write can reach counts only if
// everything written to it is global too.

#include "passes/memory/PointerRebuilder.h"
#include "passes/memory/SpaceAnalysis.h"
#include "passes/nvvm/Kernels.h"
#include "passes/support/PassContext.h"

#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

static bool markKernel(Function &Kernel, PassContext &Context) {
  FunctionSpaces Facts =
      SpaceAnalysis(Kernel, ModuleSpaces(), PointerWalker::of(Context)).run();

  PointerRebuilder Global(Kernel, NVPTXAS::ADDRESS_SPACE_GLOBAL);
  unsigned Count = 0;
  for (auto &[Address, Fact] : Facts.Accesses)
    if (Fact.Space == NVPTXAS::ADDRESS_SPACE_GLOBAL && Fact.IsOpaque) {
      Global.rebuild(*Address);
      ++Count;
    }
  Global.finish();
  Context.invalidate(Kernel);
  if (Count)
    Context.remark(Kernel, "accesses made global: " + Twine(Count));
  return Count;
}

bool markGlobalPointers(Module &M, PassContext &Context) {
  bool Changed = false;
  if (usesCudaInterface(M))
    for (Function *Kernel : kernelsOf(M))
      Changed |= markKernel(*Kernel, Context);
  return Changed;
}

} // namespace nvptxopt
