#include "passes/utils/Byval.h"

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace nvptxopt {

Align alignmentOf(const Argument &Param) {
  return Param.getParamAlign().value_or(
      Param.getParent()->getDataLayout().getABITypeAlign(
          Param.getParamByValType()));
}

void allowReading(Argument &Param) {
  for (auto Kind :
       {Attribute::ReadNone, Attribute::WriteOnly, Attribute::Initializes})
    Param.removeAttr(Kind);
  Function &F = *Param.getParent();
  if (F.hasFnAttribute(Attribute::Memory))
    F.setMemoryEffects(F.getMemoryEffects() |
                       MemoryEffects::argMemOnly(ModRefInfo::Ref));
}

} // namespace nvptxopt
