#include "passes/workarounds/codegen/LateRepairs.h"
#include "passes/workarounds/Hooks.h"
#include "passes/workarounds/Operations.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace nvptxopt {

/// The back end picks ld.global.nc for an invariant load, and crashes if that
/// load is atomic.
static bool keepCoherentIfAtomic(Instruction &I) {
  if (!I.isAtomic() || !I.hasMetadata(LLVMContext::MD_invariant_load))
    return false;
  I.setMetadata(LLVMContext::MD_invariant_load, nullptr);
  return true;
}

/// ptxas takes the size 3 in a variable's location for DW_OP_addr, and fails.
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

/// Since legalize-operations ran, the back end has made bitcasts of reductions,
/// merged loads and found masks to be constant.
static bool repairOperation(Instruction &I, const PassOptions &Options) {
  std::optional<Repair> Found = repairFor(I, Options);
  if (!Found && isWorkaroundOn(Options, "bit-loads"))
    Found = repairForBitLoad(I);
  if (Found)
    Found->applyTo(I, Options);
  return Found.has_value();
}

static bool repairLate(Function &F, const PassOptions &Options) {
  bool FixesLoads = isWorkaroundOn(Options, "atomic-invariant-loads");
  bool FixesFragments = isWorkaroundOn(Options, "three-byte-fragments");
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Changed |= FixesLoads && keepCoherentIfAtomic(I);
    if (FixesFragments && isa<AllocaInst>(I))
      for (DbgVariableRecord *Declare : findDVRDeclares(&I))
        Changed |= splitIfThreeBytes(*Declare);
    Changed |= repairOperation(I, Options);
  }
  return Changed;
}

void addLateRepairs(HookedPassManager &Passes, const PassOptions &Options) {
  Passes.insertBefore(
      backend::AllocaHoisting, "Late repairs",
      [&Options](Function &F) { return repairLate(F, Options); });
}

} // namespace nvptxopt
