#include "passes/link/reader/Annotations.h"
#include "passes/nvvm/Annotations.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

void revealAnnotations(Module &M) {
  NamedMDNode *Hidden = M.getNamedMetadata(HiddenAnnotationList);
  if (!Hidden)
    return;
  SmallVector<NamedMDNode *> Later(make_pointer_range(
      make_range(std::next(Hidden->getIterator()), M.named_metadata_end())));
  NamedMDNode *Annotations = M.getOrInsertNamedMetadata(AnnotationList);
  for (MDNode *Entry : Hidden->operands())
    Annotations->addOperand(Entry);
  Hidden->eraseFromParent();
  // The order decides how metadata is numbered in print.
  for (NamedMDNode *List : Later) {
    M.removeNamedMDNode(List);
    M.insertNamedMDNode(List);
  }
}

Error checkAnnotations(const Module &M) {
  if (const NamedMDNode *List = M.getNamedMetadata(AnnotationList))
    for (const MDNode *Entry : List->operands())
      if (std::string Why = problemWithAnnotation(*Entry); !Why.empty())
        return createStringError("malformed !" + AnnotationList + ": " + Why);
  return Error::success();
}

} // namespace nvptxopt
