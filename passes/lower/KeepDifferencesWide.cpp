// Instruction selection narrows the absolute difference of two extended bytes
// or shorts to their own width. The GPU has no such arithmetic, so that costs a
// minimum, a maximum and several masks, where 32 bits need a subtraction and an
// abs. A freeze hides the pattern, and costs nothing.
//
//   %d = sub nsw i32 %a.wide, %b.wide
//   %f = freeze i32 %d                                   ; added
//   %r = call i32 @llvm.abs.i32(i32 %f, i1 true)

#include "passes/support/PassContext.h"
#include "passes/utils/Signature.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace nvptxopt {

static bool isNarrowDifference(Value &V) {
  using namespace PatternMatch;
  return V.getType()->isIntegerTy(32) &&
         match(&V, m_Sub(m_ZExtOrSExt(m_Value()), m_ZExtOrSExt(m_Value())));
}

bool keepDifferencesWide(Module &M, PassContext &Context) {
  bool Changed = false;
  for (Function &F : M) {
    if (F.getIntrinsicID() != Intrinsic::abs)
      continue;
    for (CallBase *Abs : directCallsTo(F)) {
      Use &Difference = Abs->getArgOperandUse(0);
      if (!isNarrowDifference(*Difference))
        continue;
      Difference.set(IRBuilder<>(Abs).CreateFreeze(Difference));
      Context.remark(*Abs, "the difference is computed in 32 bits");
      Changed = true;
    }
  }
  return Changed;
}

} // namespace nvptxopt
