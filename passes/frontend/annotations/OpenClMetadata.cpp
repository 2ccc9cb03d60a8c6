// OpenCL frontends describe kernels in metadata that the back end never reads.

#include "passes/frontend/annotations/Sources.h"
#include "passes/nvvm/KernelBounds.h"
#include "passes/utils/MetadataLists.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

/// Attaches `!{!"key", items...}` as `!key !{items...}`.
static void attachList(Function &Kernel, const Metadata *Keyed) {
  const auto *List = dyn_cast_or_null<MDTuple>(Keyed);
  StringRef Key = stringAt(List, 0);
  bool IsKnown = Key.starts_with("kernel_arg_") ||
                 is_contained({"reqd_work_group_size", "work_group_size_hint",
                               "vec_type_hint"},
                              Key);
  if (!IsKnown || Kernel.getMetadata(Key))
    return;
  SmallVector<Metadata *> Items(drop_begin(List->operands()));
  Kernel.setMetadata(Key, MDNode::get(Kernel.getContext(), Items));
}

bool upgradeOpenClKernels(Module &M, PassContext &Context) {
  NamedMDNode *Kernels = M.getNamedMetadata("opencl.kernels");
  if (!Kernels)
    return false;
  for (const MDNode *Entry : Kernels->operands()) {
    auto *Kernel = dyn_cast_or_null<Function>(annotatedSymbol(*Entry));
    if (!Kernel)
      continue;
    markKernel(*Kernel, "!opencl.kernels", Context);
    for (const MDOperand &Keyed : drop_begin(Entry->operands()))
      attachList(*Kernel, Keyed);
  }
  Kernels->eraseFromParent();
  return true;
}

static void applyWorkGroupSize(Function &Kernel, PassContext &Context) {
  const MDNode *Required = Kernel.getMetadata("reqd_work_group_size");
  if (!Required)
    return;
  Extents Sizes;
  for (const MDOperand &Item : Required->operands())
    if (const auto *Size = mdconst::dyn_extract_or_null<ConstantInt>(Item))
      Sizes.push_back(Size->getLimitedValue(UINT_MAX));
  if (Sizes.size() != Required->getNumOperands() || Sizes.size() > 3)
    return Context.error(Kernel,
                         "!reqd_work_group_size needs up to three integers");
  if (volumeOf(Sizes) == 0)
    return;

  Extents Present = boundOf(Kernel, RequiredThreads);
  if (volumeOf(Present) == 0) {
    Context.remark(Kernel, "reqd_work_group_size becomes reqntid");
    return setBound(Kernel, RequiredThreads, Sizes);
  }
  Present.resize(3, 1);
  Sizes.resize(3, 1);
  if (Present != Sizes)
    Context.error(Kernel, "reqd_work_group_size and reqntid ask for different "
                          "block sizes; remove one");
}

static Role roleOfParameter(const Argument &Param) {
  // The back end declares a handle as 64 bits, whatever the IR type.
  Type *Ty = Param.getType();
  if (Param.hasByValAttr() || !(Ty->isPointerTy() || Ty->isIntegerTy(64)))
    return Role::None;

  auto Item = [&](StringRef Key) {
    return stringAt(Param.getParent()->getMetadata(Key), Param.getArgNo());
  };
  StringRef TypeName = Item("kernel_arg_base_type");
  if (TypeName.empty())
    TypeName = Item("kernel_arg_type");
  if (TypeName == "sampler_t")
    return Role::Sampler;
  if (!TypeName.starts_with("image") || !TypeName.ends_with("_t"))
    return Role::None;
  return StringSwitch<Role>(Item("kernel_arg_access_qual"))
      .Case("read_only", Role::ReadOnlyImage)
      .Case("write_only", Role::WriteOnlyImage)
      .Case("read_write", Role::ReadWriteImage)
      .Default(Role::None);
}

void applyOpenClMetadata(Function &Kernel, Annotations &Known,
                         PassContext &Context) {
  applyWorkGroupSize(Kernel, Context);
  if (!Kernel.getMetadata("kernel_arg_type") &&
      !Kernel.getMetadata("kernel_arg_base_type"))
    return;
  for (Argument &Param : Kernel.args()) {
    Role R = roleOfParameter(Param);
    if (R == Role::None || Known.roleOf(Param) != Role::None)
      continue;
    Known.assign(Param, R);
    Context.remark(Param, describe(Param) + " is annotated as " + keyOf(R));
  }
}

} // namespace nvptxopt
