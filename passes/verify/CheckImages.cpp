// With OpenCL's driver interface, the back end writes the name of a variable or
// of a kernel's parameter in place of each handle. It crashes where it finds
// none, and ptxas rejects one of the wrong kind.

#include "passes/nvvm/Annotations.h"
#include "passes/nvvm/Kernels.h"
#include "passes/verify/Checks.h"
#include "passes/verify/LiveCode.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace nvptxopt {

/// What an intrinsic takes the operand to be a handle of, if anything.
static Role roleNeededBy(const Use &Operand) {
  const auto *Call = dyn_cast<IntrinsicInst>(Operand.getUser());
  if (!Call)
    return Role::None;
  SmallVector<Role, 2> Roles = handleParameters(*Call->getCalledFunction());
  return Operand.getOperandNo() < Roles.size() ? Roles[Operand.getOperandNo()]
                                               : Role::None;
}

/// The back end declares an image as a texture or as a surface.
static Role declaredRole(Role Annotated) {
  if (Annotated == Role::ReadOnlyImage)
    return Role::Texture;
  return Annotated == Role::WriteOnlyImage || Annotated == Role::ReadWriteImage
             ? Role::Surface
             : Annotated;
}

static const Value &sourceOf(const Value &Handle) {
  const auto *Call = dyn_cast<IntrinsicInst>(&Handle);
  if (Call && Call->getIntrinsicID() == Intrinsic::nvvm_texsurf_handle_internal)
    return *Call->getArgOperand(0);
  const auto *Cast = dyn_cast<PtrToIntInst>(&Handle);
  return Cast && isa<Argument>(Cast->getOperand(0)) ? *Cast->getOperand(0)
                                                    : Handle;
}

static Problem problemWithSource(const Value &Source, Role Needed,
                                 const Annotations &Known) {
  std::string What = Needed == Role::Sampler ? "a sampler" : "an image";
  if (isa<LoadInst>(Source))
    return "OpenCL cannot load " + What +
           " from memory; make it a parameter of the kernel";
  if (!isa<Argument, GlobalVariable>(Source))
    return "OpenCL needs " + What +
           " that is a variable or a parameter of the kernel, or a choice "
           "among those, but gets " +
           describe(Source);
  if (const auto *Param = dyn_cast<Argument>(&Source);
      Param && !isKernel(*Param->getParent()))
    return "OpenCL can pass " + What +
           " only to a function that is inlined; this one must not be "
           "recursive, weak, variadic or have its address taken";
  Role Annotated = Known.roleOf(Source);
  if (Annotated == Role::None)
    return describe(Source) + " is used as " + What +
           ", but nothing says that it is one; give its type in "
           "!kernel_arg_type, or its role in !nvvm.annotations";
  if (declaredRole(Annotated) != Needed)
    return (describe(Source) + " is annotated as " + keyOf(Annotated) +
            ", but the instruction needs a " + keyOf(Needed) +
            "; a read-only image is a texture, and any other is a surface")
        .str();
  return "";
}

/// A parameter that a fetch names is opaque, so that nothing can load it.
static void checkOtherUses(const Value &Handle, const Argument &Param,
                           const SetVector<const BasicBlock *> &Live,
                           PassContext &Context) {
  for (const Use &Each : Handle.uses()) {
    const auto &I = *cast<Instruction>(Each.getUser());
    if (isa<PtrToIntInst>(I) && &Handle == &Param)
      checkOtherUses(I, Param, Live, Context);
    else if (roleNeededBy(Each) == Role::None && Live.contains(I.getParent()) &&
             !isDead(I))
      Context.error(I, "OpenCL cannot use " + describe(Param) +
                           " both in a texture or surface intrinsic and as a "
                           "value; do not store it, compare it, or pass it to "
                           "assembly or to a function that cannot be inlined");
  }
}

static void checkFetches(const Function &F, const Annotations &Known,
                         PassContext &Context) {
  SetVector<const BasicBlock *> Live(from_range, liveBlocks(F));
  SmallSetVector<const Argument *, 8> Named;
  for (const BasicBlock *Block : Live)
    for (const Instruction &I : *Block)
      for (const Use &Handle : I.operands()) {
        Role Needed = roleNeededBy(Handle);
        if (Needed == Role::None || isDead(I))
          continue;
        const Value &Source = sourceOf(*Handle);
        if (cast<CallBase>(I).getCalledFunction()->getName().contains(
                ".unified."))
          Context.error(I, "OpenCL keeps samplers apart from textures; use the "
                           "intrinsic without .unified, which takes a sampler");
        else if (Problem Found = problemWithSource(Source, Needed, Known);
                 !Found.empty())
          Context.error(I, Found);
        else if (const auto *Param = dyn_cast<Argument>(&Source))
          Named.insert(Param);
      }
  for (const Argument *Param : Named)
    checkOtherUses(*Param, *Param, Live, Context);
}

void checkOpenClImages(const Module &M, PassContext &Context) {
  const Annotations &Known = Context.annotations();
  // In IR, a function that nothing calls yet may still be inlined into a
  // kernel.
  for (const Function &F : M)
    if (!F.isDeclarationForLinker() &&
        (Context.options().WritesPtx || isKernel(F) || !F.use_empty()))
      checkFetches(F, Known, Context);
}

} // namespace nvptxopt
