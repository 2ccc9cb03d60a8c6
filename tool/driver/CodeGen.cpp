#include "tool/driver/CodeGen.h"
#include "passes/optimizer/BackEndTuning.h"
#include "passes/workarounds/Hooks.h"
#include "passes/workarounds/codegen/AnnotationCache.h"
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
namespace {

/// The back end cannot write to raw_string_ostream. This also has a buffer,
/// which suits the many short writes of the printer.
class PtxStream : public raw_pwrite_stream {
public:
  std::string take() {
    flush();
    return std::move(Text);
  }

private:
  void write_impl(const char *Bytes, size_t Size) override {
    Text.append(Bytes, Size);
  }
  void pwrite_impl(const char *Bytes, size_t Size, uint64_t Offset) override {
    flush();
    Text.replace(Offset, Size, Bytes, Size);
  }
  uint64_t current_pos() const override { return Text.size(); }

  std::string Text;
};

} // namespace

static std::string runBackEnd(const Job &Work, Module &M, unsigned Version) {
  const Config &Settings = Work.Settings;
  std::shared_ptr<TargetMachine> Machine = machineFor(Work, M, Version);
  if (!Settings.LlvmArguments.empty())
    codegen::setFunctionAttributes("", "", M);
  forgetCachedAnnotations(M);

  PtxStream Out;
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
  return Out.take();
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
