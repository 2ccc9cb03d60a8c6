#include "passes/frontend/annotations/LegacyForm.h"
#include "passes/nvvm/Annotations.h"
#include "passes/nvvm/KernelBounds.h"
#include "passes/nvvm/Kernels.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace nvptxopt {

void readLegacyForm(Module &M, PassContext &Context) {
  NamedMDNode *List = M.getNamedMetadata(AnnotationList);
  if (!List)
    return;
  SetVector<MDNode *> Sound;
  for (MDNode *Entry : List->operands()) {
    if (std::string Problem = problemWithAnnotation(*Entry); !Problem.empty()) {
      Context.error("malformed !" + AnnotationList + ": " + Problem);
    } else if (GlobalValue *Symbol = annotatedSymbol(*Entry)) {
      SmallVector<Metadata *> Items(Entry->operands());
      Items[0] = ValueAsMetadata::get(Symbol);
      Sound.insert(MDNode::get(M.getContext(), Items));
    }
  }
  List->clearOperands();
  for (MDNode *Entry : Sound)
    List->addOperand(Entry);
  UpgradeNVVMAnnotations(M);
}

static void writeBounds(Function &Kernel) {
  for (const Bound &Which : AllBounds)
    for (auto [Axis, Size] : zip(StringRef("xyz"), boundOf(Kernel, Which))) {
      std::string Key = Which.LegacyKey.str();
      addAnnotation(Kernel, Which.Dimensions == 1 ? Key : Key + Axis, Size);
    }
}

static void writeGridConstants(Function &Kernel) {
  LLVMContext &Context = Kernel.getContext();
  SmallVector<Metadata *> Positions;
  for (const Argument &Param : Kernel.args())
    if (isGridConstant(Param))
      Positions.push_back(ConstantAsMetadata::get(
          ConstantInt::get(Type::getInt32Ty(Context), Param.getArgNo() + 1)));
  if (!Positions.empty())
    addAnnotation(Kernel, "grid_constant", MDNode::get(Context, Positions));
}

/// The result has position 0, and the parameters follow.
static void writeAlignments(Function &F) {
  for (unsigned Position = 0; Position <= F.arg_size(); ++Position)
    if (MaybeAlign Alignment =
            F.getAttributes().getAttributes(Position).getStackAlignment())
      addAnnotation(F, "align", Position << 16 | Alignment->value());
}

void writeLegacyForm(Module &M) {
  for (Function &F : M) {
    if (isKernel(F)) {
      addAnnotation(F, "kernel", 1U);
      writeBounds(F);
      writeGridConstants(F);
    }
    writeAlignments(F);
  }
}

} // namespace nvptxopt
