// OpenCL run times learn about a kernel's parameters from six lists of
// metadata, which only OpenCL frontends write. This pass adds those that a
// kernel lacks, from its debug info where there is any, and otherwise from the
// IR.

#include "passes/frontend/annotations/ArgInfo.h"
#include "passes/frontend/annotations/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {
namespace {

struct List {
  StringLiteral Key;
  /// Null for the address space, the only list of numbers.
  std::string ArgInfo::*Text;
};

constexpr List Lists[] = {{"kernel_arg_addr_space", nullptr},
                          {"kernel_arg_access_qual", &ArgInfo::Access},
                          {"kernel_arg_type", &ArgInfo::Type},
                          {"kernel_arg_base_type", &ArgInfo::BaseType},
                          {"kernel_arg_type_qual", &ArgInfo::Qualifiers},
                          {"kernel_arg_name", &ArgInfo::Name}};

struct SourceParameter {
  const DIType *Type = nullptr;
  StringRef Name;
};

} // namespace

/// By position in the IR. A frontend that splits or drops parameters breaks the
/// correspondence with the source; then only a variable that is said to be an
/// IR parameter, whole, is trusted.
static SmallVector<SourceParameter> sourceParameters(const Function &Kernel) {
  SmallVector<SourceParameter> Params(Kernel.arg_size());
  const DISubprogram *Source = Kernel.getSubprogram();
  if (!Source || !Source->getUnit())
    return Params;

  bool InStep = Source->getType() &&
                Source->getType()->getTypeArray().size() == Params.size() + 1;
  if (InStep)
    for (auto [Index, Param] : enumerate(Params))
      Param.Type = Source->getType()->getTypeArray()[Index + 1];

  auto Note = [&](const DILocalVariable *Variable, const Value *Whole) {
    if (!Variable || !Variable->isParameter() || Variable->getScope() != Source)
      return;
    SourceParameter Found{Variable->getType(), Variable->getName()};
    if (InStep && Variable->getArg() <= Params.size())
      Params[Variable->getArg() - 1].Name = Found.Name;
    else if (const auto *Param = dyn_cast_or_null<Argument>(Whole))
      Params[Param->getArgNo()] = Found;
  };
  for (const DINode *Retained : Source->getRetainedNodes())
    Note(dyn_cast_or_null<DILocalVariable>(Retained), nullptr);
  for (const Instruction &I : instructions(Kernel))
    for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      Note(Record.getVariable(),
           Record.getExpression()->getNumElements() == 0 &&
                   Record.getNumVariableLocationOps() == 1
               ? Record.getVariableLocationOp(0)
               : nullptr);
  return Params;
}

static SmallVector<ArgInfo> describeParameters(const Function &Kernel,
                                               const Annotations &Known) {
  SmallVector<ArgInfo> Infos;
  for (auto [Param, Source] : zip(Kernel.args(), sourceParameters(Kernel))) {
    ArgInfo Info = argInfoFromIR(Param, Known.roleOf(Param));
    if (Source.Type)
      refineFromSource(Info, Param, *Source.Type,
                       *Kernel.getSubprogram()->getUnit());
    Info.Name = Source.Name.empty() ? Param.getName() : Source.Name;
    if (Info.Name.empty())
      Info.Name = "arg" + utostr(Param.getArgNo());
    Infos.push_back(std::move(Info));
  }
  return Infos;
}

static MDNode *createList(LLVMContext &Context, const List &Which,
                          ArrayRef<ArgInfo> Infos) {
  SmallVector<Metadata *> Items;
  for (const ArgInfo &Info : Infos)
    if (Which.Text)
      Items.push_back(MDString::get(Context, Info.*Which.Text));
    else
      Items.push_back(ConstantAsMetadata::get(ConstantInt::get(
          Type::getInt32Ty(Context), static_cast<unsigned>(Info.Space))));
  return MDNode::get(Context, Items);
}

static bool completeLists(Function &Kernel, const Annotations &Known,
                          PassContext &Context) {
  std::optional<SmallVector<ArgInfo>> Infos;
  for (const List &Which : Lists) {
    const MDNode *Present = Kernel.getMetadata(Which.Key);
    if (Present && Present->getNumOperands() == Kernel.arg_size())
      continue;
    if (Present)
      Context.warning(Kernel, "!" + Which.Key +
                                  " does not have one item for each parameter, "
                                  "and is replaced");
    if (!Infos)
      Infos = describeParameters(Kernel, Known);
    Kernel.setMetadata(Which.Key,
                       createList(Kernel.getContext(), Which, *Infos));
    Context.remark(Kernel, "added !" + Which.Key);
  }
  return Infos.has_value();
}

bool emitKernelArgInfo(Module &M, PassContext &Context) {
  bool Changed = upgradeOpenClKernels(M, Context);
  Annotations Known(M);
  for (Function &F : M)
    if (F.hasKernelCallingConv() && !F.isDeclaration())
      Changed |= completeLists(F, Known, Context);
  return Changed;
}

} // namespace nvptxopt
