#include "passes/workarounds/codegen/LateRepairs.h"
#include "passes/nvvm/GpuTarget.h"
#include "passes/workarounds/Operations.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/Target/TargetMachine.h"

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
static bool repairOperation(Instruction &I, const GpuTarget &Target) {
  std::optional<Repair> Found = repairFor(I, Target);
  if (!Found)
    Found = repairForBitLoad(I);
  if (Found)
    Found->applyTo(I, Target);
  return Found.has_value();
}

namespace {

struct LateRepairs : FunctionPass {
  static inline char ID = 0;
  LateRepairs() : FunctionPass(ID) {}

  StringRef getPassName() const override { return "Late repairs"; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<TargetPassConfig>();
    Usage.setPreservesAll();
  }
  bool runOnFunction(Function &F) override {
    auto &Machine = getAnalysis<TargetPassConfig>().getTM<TargetMachine>();
    GpuTarget Target = {.Cpu = Machine.getTargetCPU().str()};
    bool Changed = false;
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      Changed |= keepCoherentIfAtomic(I);
      if (isa<AllocaInst>(I))
        for (DbgVariableRecord *Declare : findDVRDeclares(&I))
          Changed |= splitIfThreeBytes(*Declare);
      Changed |= repairOperation(I, Target);
    }
    return Changed;
  }
};

} // namespace

void RepairingPassManager::add(Pass *Next) {
  const PassInfo *Info = Pass::lookupPassInfo(Next->getPassID());
  if (Info && Info->getPassArgument() == "alloca-hoisting")
    PassManager::add(new LateRepairs);
  PassManager::add(Next);
}

} // namespace nvptxopt
