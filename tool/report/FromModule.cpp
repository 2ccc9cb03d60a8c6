// The part of the report that PTX no longer knows: names, types and access.

#include "passes/analysis/Addresses.h"
#include "passes/analysis/UseWalk.h"
#include "passes/nvvm/Annotations.h"
#include "passes/nvvm/Kernels.h"
#include "passes/utils/MetadataLists.h"
#include "passes/utils/TypeNames.h"
#include "tool/report/Report.h"

#include "llvm/IR/Instructions.h"
#include "llvm/Support/ModRef.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

static StringRef fromArgInfo(const Argument &Param, StringRef List) {
  return stringAt(Param.getParent()->getMetadata(List), Param.getArgNo());
}

static std::string nameOfSpace(const Argument &Param) {
  switch (unsigned Space = Param.getType()->getPointerAddressSpace()) {
  case NVPTXAS::ADDRESS_SPACE_GENERIC:
    return "generic";
  case NVPTXAS::ADDRESS_SPACE_GLOBAL:
    return "global";
  case NVPTXAS::ADDRESS_SPACE_SHARED:
    return "shared";
  case NVPTXAS::ADDRESS_SPACE_CONST:
    return "constant";
  case NVPTXAS::ADDRESS_SPACE_LOCAL:
    return "local";
  default:
    return std::to_string(Space);
  }
}

/// What a use that is not the making of another pointer may do to the memory.
static ModRefInfo effectOf(const Use &Pointer) {
  const User *By = Pointer.getUser();
  if (ModRefInfo Effect = accessThrough(Pointer); isModOrRefSet(Effect))
    return Effect;
  if (isa<ICmpInst>(By))
    return ModRefInfo::NoModRef;
  const auto *Call = dyn_cast<CallBase>(By);
  if (!Call || !Call->isArgOperand(&Pointer) ||
      !Call->doesNotCapture(Pointer.getOperandNo()))
    return ModRefInfo::ModRef;
  return Call->onlyReadsMemory(Pointer.getOperandNo())    ? ModRefInfo::Ref
         : Call->onlyWritesMemory(Pointer.getOperandNo()) ? ModRefInfo::Mod
                                                          : ModRefInfo::ModRef;
}

/// Attributes are there only after the optimiser, so the uses are read too.
static StringRef nameOfAccess(const Argument &Param) {
  ModRefInfo Effect = ModRefInfo::NoModRef;
  for (const Use *Each : walkUses(&Param).Uses)
    Effect |= effectOf(*Each);
  if (Param.onlyReadsMemory())
    Effect &= ModRefInfo::Ref;
  if (Param.hasAttribute(Attribute::WriteOnly))
    Effect &= ModRefInfo::Mod;
  if (isModSet(Effect))
    return isRefSet(Effect) ? "read_write" : "write_only";
  return isRefSet(Effect) ? "read_only" : "none";
}

static ParameterReport reportOn(const Argument &Param, Role Plays) {
  ParameterReport Report;
  StringRef Name = fromArgInfo(Param, "kernel_arg_name");
  Report.Name = Name.empty() ? Param.getName() : Name;
  Report.SourceType = fromArgInfo(Param, "kernel_arg_type");
  Report.Type = spellType(Param.hasByValAttr() ? *Param.getParamByValType()
                                               : *Param.getType());
  if (Plays == Role::Sampler) {
    Report.Kind = "sampler";
  } else if (Plays != Role::None) {
    Report.Kind = "image";
    Report.Access = Plays == Role::ReadOnlyImage    ? "read_only"
                    : Plays == Role::WriteOnlyImage ? "write_only"
                                                    : "read_write";
  } else if (Param.getType()->isPointerTy() && !Param.hasByValAttr()) {
    Report.Kind = "pointer";
    Report.AddressSpace = nameOfSpace(Param);
    Report.Access = nameOfAccess(Param);
  } else {
    Report.Kind = "value";
  }
  return Report;
}

ModuleReport reportOn(const Module &Final) {
  ModuleReport Report;
  Report.Triple = Final.getTargetTriple().str();
  if (const NamedMDNode *Renamed = Final.getNamedMetadata("nvptx.renamed"))
    for (const MDNode *Pair : Renamed->operands())
      Report.Renamed.emplace_back(stringAt(Pair, 0), stringAt(Pair, 1));

  Annotations Roles(Final);
  for (const Function &F : Final) {
    if (!isKernel(F) || F.isDeclarationForLinker())
      continue;
    KernelReport &Kernel = Report.Kernels.emplace_back();
    Kernel.Name = F.getName();
    for (const Argument &Param : F.args())
      Kernel.Parameters.push_back(reportOn(Param, Roles.roleOf(Param)));
  }
  return Report;
}

} // namespace nvptxopt
