#include "passes/optimizer/PackedHalves.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace nvptxopt {

using namespace PatternMatch;

/// CUDA's headers round in assembly, whose result is an integer.
static bool mayBeRounded(const Value &Half) {
  const auto *Call = dyn_cast<CallInst>(&Half);
  return Half.getType()->isIntegerTy(16) &&
         (Call ? Call->isInlineAsm()
               : match(&Half, m_BitCast(m_FPTrunc(m_Value()))));
}

bool packHalvesAsVectors(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *Low = nullptr, *High = nullptr;
    if (!I.getType()->isIntegerTy(32) || F.hasOptNone() ||
        !match(&I, m_c_Or(m_ZExt(m_Value(Low)),
                          m_Shl(m_ZExt(m_Value(High)), m_SpecificInt(16)))) ||
        !mayBeRounded(*Low) || !mayBeRounded(*High))
      continue;
    IRBuilder<> Builder(&I);
    Value *Pair = Builder.CreateInsertElement(
        FixedVectorType::get(Low->getType(), 2), Low, uint64_t(0));
    Pair = Builder.CreateInsertElement(Pair, High, 1);
    I.replaceAllUsesWith(Builder.CreateBitCast(Pair, I.getType()));
    I.eraseFromParent();
    Changed = true;
  }
  return Changed;
}

} // namespace nvptxopt
