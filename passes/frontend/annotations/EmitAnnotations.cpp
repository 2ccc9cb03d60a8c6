// The back end knows a kernel only by the ptx_kernel convention, launch bounds
// only by attributes, and textures, images and managed variables only by
// !nvvm.annotations. Frontends say these things in many other ways, which it
// ignores without a word. This pass gathers them all into those three forms.

#include "passes/frontend/annotations/BoundConflicts.h"
#include "passes/frontend/annotations/LegacyForm.h"
#include "passes/frontend/annotations/Sources.h"
#include "passes/nvvm/Kernels.h"
#include "passes/utils/Signature.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace nvptxopt {
namespace {

/// What the sources edit. One may add what another takes away, so only the end
/// result tells whether the module changed.
struct Snapshot {
  std::vector<const MDNode *> Entries;
  std::vector<AttributeList> Attributes;
  std::vector<CallingConv::ID> Conventions;

  explicit Snapshot(Module &M) {
    if (const NamedMDNode *List = M.getNamedMetadata(AnnotationList))
      Entries.assign(List->op_begin(), List->op_end());
    for (Function &F : M) {
      Attributes.push_back(F.getAttributes());
      Conventions.push_back(F.getCallingConv());
      if (isKernel(F))
        for (const CallBase *Call : directCallsTo(F))
          Conventions.push_back(Call->getCallingConv());
    }
  }
  bool operator==(const Snapshot &) const = default;
};

} // namespace

static void markKernelsByConvention(Module &M, PassContext &Context) {
  for (Function &F : M)
    if (F.hasKernelCallingConv())
      markKernel(F, "its calling convention", Context);
}

/// The back end moves generic variables to global memory itself, but loses
/// their annotations on the way.
static void moveToGlobalMemory(GlobalVariable &Variable) {
  auto *Moved = new GlobalVariable(
      *Variable.getParent(), Variable.getValueType(), Variable.isConstant(),
      Variable.getLinkage(),
      Variable.hasInitializer() ? Variable.getInitializer() : nullptr, "",
      &Variable, Variable.getThreadLocalMode(), NVPTXAS::ADDRESS_SPACE_GLOBAL);
  Moved->copyAttributesFrom(&Variable);
  Moved->setComdat(Variable.getComdat());
  Moved->copyMetadata(&Variable, 0);
  Moved->takeName(&Variable);
  Variable.replaceAllUsesWith(
      ConstantExpr::getAddrSpaceCast(Moved, Variable.getType()));
  Variable.eraseFromParent();
}

static bool placeManagedVariables(Module &M, const Annotations &Known,
                                  PassContext &Context) {
  bool Moved = false;
  for (GlobalVariable &Variable : make_early_inc_range(M.globals())) {
    unsigned Space = Variable.getAddressSpace();
    if (Known.roleOf(Variable) != Role::Managed ||
        Space == NVPTXAS::ADDRESS_SPACE_GLOBAL)
      continue;
    if (Space != NVPTXAS::ADDRESS_SPACE_GENERIC) {
      Context.error(Variable, "the managed variable " + describe(Variable) +
                                  " must be in global memory, addrspace(1)");
      continue;
    }
    Context.remark(Variable, describe(Variable) +
                                 " is managed, and moves to global memory");
    moveToGlobalMemory(Variable);
    Moved = true;
  }
  // The annotations now name casts of the variables.
  if (Moved)
    readLegacyForm(M, Context);
  return Moved;
}

/// The host reads and writes managed variables where the optimiser cannot see
/// it.
static bool pinManagedVariables(Module &M) {
  Annotations Known(M);
  SmallVector<GlobalValue *> Used, Exposed;
  collectUsedGlobalVariables(M, Used, /*CompilerUsed=*/true);
  SmallPtrSet<const GlobalValue *, 16> Pinned(from_range, Used);
  for (GlobalVariable &Variable : M.globals())
    if (Known.roleOf(Variable) == Role::Managed && Variable.hasName() &&
        Variable.isDiscardableIfUnused() && !Pinned.contains(&Variable))
      Exposed.push_back(&Variable);
  if (!Exposed.empty())
    appendToCompilerUsed(M, Exposed);
  return !Exposed.empty();
}

bool emitAnnotations(Module &M, PassContext &Context) {
  Snapshot Before(M);
  readLegacyForm(M, Context);
  bool Changed = upgradeOpenClKernels(M, Context);
  markKernelsByConvention(M, Context);

  // Where two sources give the same bound, the later one wins.
  Annotations Known(M);
  applyAnnotateAttributes(M, Known, Context);
  applyFlags(M, Known, Context);
  inferRolesFromUse(M, Known, Context);
  for (Function &F : M) {
    if (isKernel(F))
      applyOpenClMetadata(F, Known, Context);
    settleBounds(F, Context);
  }

  Changed |= placeManagedVariables(M, Known, Context);
  Changed |= pinManagedVariables(M);
  if (Context.hasParameter("legacy"))
    writeLegacyForm(M);
  return Changed || Before != Snapshot(M);
}

} // namespace nvptxopt
