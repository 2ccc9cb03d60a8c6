// ptxas takes the size 3 in a variable's location for DW_OP_addr, and fails.

#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/BackEndFaults.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace nvptxopt {

static bool splitIfThreeBytes(DbgVariableRecord &Declare) {
  DIExpression *Whole = Declare.getExpression();
  auto Piece = Whole->getFragmentInfo();
  if (!Piece || Piece->SizeInBits != 24)
    return false;
  auto Front = DIExpression::createFragmentExpression(Whole, 0, 16);
  auto Back = DIExpression::createFragmentExpression(Whole, 16, 8);
  if (!Front || !Back)
    return false;
  DbgVariableRecord *Rest = Declare.clone();
  Rest->setExpression(
      DIExpression::append(*Back, {dwarf::DW_OP_plus_uconst, 2}));
  Rest->insertAfter(&Declare);
  Declare.setExpression(*Front);
  return true;
}

bool splitThreeByteFragments(Function &F, const PassOptions &Options) {
  if (!F.getSubprogram() || !isWorkaroundOn(Options, "three-byte-fragments"))
    return false;
  bool Changed = false;
  for (Instruction &I : instructions(F))
    if (isa<AllocaInst>(I))
      for (DbgVariableRecord *Declare : findDVRDeclares(&I))
        Changed |= splitIfThreeBytes(*Declare);
  return Changed;
}

} // namespace nvptxopt
