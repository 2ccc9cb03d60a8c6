#include "tool/driver/CodeGen.h"
#include "passes/optimizer/BackEndTuning.h"
#include "passes/workarounds/Hooks.h"
#include "passes/workarounds/codegen/LateRepairs.h"
#include "passes/workarounds/codegen/PrinterRepairs.h"
#include "tool/driver/Target.h"
#include "tool/parallel/SplitCodeGen.h"

#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace nvptxopt {

static std::string runBackEnd(const Job &Work, Module &M, unsigned Version) {
  const Config &Settings = Work.Settings;
  std::shared_ptr<TargetMachine> Machine = machineFor(Work, M, Version);
  if (!Settings.LlvmArguments.empty())
    codegen::setFunctionAttributes("", "", M);

  SmallString<0> Ptx;
  raw_svector_ostream Out(Ptx);
  {
    HookedPassManager Passes;
    std::unique_ptr<OptPassGate> Tuning;
    if (!Settings.imitatesLlc()) {
      addLateRepairs(Passes, Settings.Passes, Settings.Level != OptLevel::O0);
      if (Settings.Level != OptLevel::O0)
        Tuning = addBackEndTuning(Passes, M);
    }
    Passes.add(new TargetLibraryInfoWrapperPass(M.getTargetTriple()));
    Passes.add(new RuntimeLibraryInfoWrapper(M.getTargetTriple()));
    Machine->addPassesToEmitFile(Passes, Out, nullptr,
                                 CodeGenFileType::AssemblyFile,
                                 /*DisableVerify=*/!Settings.VerifyEach);
    Passes.runChecked(M);
  }
  return std::string(Ptx);
}

std::string generatePtx(const Job &Work, Module &M, unsigned Version) {
  // The printer crashes on old annotations, which llc's reader would upgrade.
  UpgradeNVVMAnnotations(M);
  if (Work.Settings.imitatesLlc())
    return runBackEnd(Work, M, Version);
  PrinterRepairs Repairs(M, Work.Settings.Passes);
  std::string Ptx =
      generateInPieces(Work.splitOptions(), M, [&](Module &Piece) {
        return runBackEnd(Work, Piece, Version);
      });
  Repairs.repair(Ptx);
  return Ptx;
}

} // namespace nvptxopt
