#include "passes/optimizer/LoopFacts.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/nvvm/Kernels.h"
#include "passes/optimizer/Assembly.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace nvptxopt {

constexpr const char *UnrollCount = "llvm.loop.unroll.count";

SmallVector<Instruction *, 32> instructionsOf(const Loop &L) {
  SmallVector<Instruction *, 32> All;
  for (BasicBlock *Block : L.blocks())
    append_range(All, make_pointer_range(*Block));
  return All;
}

uint64_t sizeOf(const Loop &L) {
  uint64_t Size = 0;
  for (const BasicBlock *Block : L.blocks())
    Size += std::distance(Block->getFirstNonPHIIt(), Block->end());
  return Size;
}

unsigned likelySpaceOf(const Value &Pointer) {
  if (unsigned Space = addressSpaceOf(Pointer))
    return Space;
  const Value *Object = getUnderlyingObject(&Pointer);
  if (isa<AllocaInst>(Object))
    return NVPTXAS::ADDRESS_SPACE_LOCAL;
  if (const auto *Param = dyn_cast<Argument>(Object);
      Param && Param->hasByValAttr())
    return isKernel(*Param->getParent()) ? NVPTXAS::ADDRESS_SPACE_CONST
                                         : NVPTXAS::ADDRESS_SPACE_LOCAL;
  unsigned Space = addressSpaceOf(*Object);
  return Space ? Space : unsigned(NVPTXAS::ADDRESS_SPACE_GLOBAL);
}

bool accesses(const Instruction &I, unsigned Space) {
  const Value *Address = getLoadStorePointerOperand(&I);
  return Address && likelySpaceOf(*Address) == Space;
}

bool readsGlobalMemory(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return likelySpaceOf(*Load->getPointerOperand()) ==
           NVPTXAS::ADDRESS_SPACE_GLOBAL;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    StringRef Name = Call->getCalledFunction()->getName();
    return Name.starts_with("llvm.nvvm.tex.") ||
           Name.starts_with("llvm.nvvm.tld4.");
  }
  return any_of(assemblyStatementsOf(I), [](StringRef Text) {
    return Text.starts_with("ld.global.") || Text.starts_with("tex.") ||
           Text.starts_with("tld4.");
  });
}

bool isPlainAccess(const Instruction *I) {
  return isa<LoadInst, StoreInst>(I) && !I->isVolatile() && !I->isAtomic();
}

uint64_t bytesOf(const Instruction &Access) {
  return Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access));
}

void setAddress(Instruction &Access, Value &Address) {
  assert((isa<LoadInst, StoreInst>(Access)));
  Access.setOperand(isa<LoadInst>(Access) ? LoadInst::getPointerOperandIndex()
                                          : StoreInst::getPointerOperandIndex(),
                    &Address);
}

void markAsRemainder(Loop &L) {
  L.setLoopAlreadyUnrolled();
  addStringMetadataToLoop(&L, NoRunTimeUnrolling, 1);
}

bool closesRemainder(const Instruction &Branch) {
  // LLVM never gives a loop both.
  MDNode *Hints = Branch.getMetadata(LLVMContext::MD_loop);
  return findOptionMDForLoopID(Hints, NoUnrolling) &&
         findOptionMDForLoopID(Hints, NoRunTimeUnrolling);
}

void requestUnrolling(Loop &L, unsigned Count) {
  addStringMetadataToLoop(&L, UnrollCount, Count);
}

unsigned requestedUnrolling(const Loop &L) {
  return std::max(0, getIntLoopAttribute(&L, UnrollCount));
}

} // namespace nvptxopt
