#include "tool/driver/Target.h"
#include "passes/link/reader/Target.h"
#include "passes/workarounds/Hooks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <mutex>

using namespace llvm;

namespace nvptxopt {

void initializeLlvm() {
  static std::once_flag Once;
  std::call_once(Once, [] {
    static codegen::RegisterCodeGenFlags Flags;
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  });
}

static const Target &backEndFor(const Triple &NvptxTriple) {
  std::string Problem;
  return *TargetRegistry::lookupTarget(NvptxTriple, Problem);
}

static const MCSubtargetInfo &subtargets() {
  static const Triple Any("nvptx64");
  static const std::unique_ptr<MCSubtargetInfo> Info(
      backEndFor(Any).createMCSubtargetInfo(Any, "", ""));
  return *Info;
}

static Error checkCpu(StringRef Cpu) {
  if (subtargets().isCPUStringValid(Cpu))
    return Error::success();
  SmallVector<StringRef, 0> Known;
  for (const SubtargetSubTypeKV &Row :
       subtargets().getAllProcessorDescriptions())
    Known.push_back(Row.Key);
  sort(Known,
       [](StringRef A, StringRef B) { return A.compare_numeric(B) < 0; });
  return createStringError("unknown CPU '" + Cpu + "'; -mcpu takes one of " +
                           join(Known, ", "));
}

static bool isFeature(StringRef Name) {
  return any_of(subtargets().getAllProcessorFeatures(),
                [&](const SubtargetFeatureKV &Row) { return Row.Key == Name; });
}

/// llc takes a feature without a sign as switched on.
static std::string signedFeatures(StringRef Features) {
  SubtargetFeatures Signed;
  for (StringRef Feature : split(Features, ','))
    Signed.AddFeature(Feature);
  return Signed.getString();
}

Error checkTargetFlags(const Config &Settings) {
  if (!Settings.Triple.empty() && !Triple(Settings.Triple).isNVPTX())
    return createStringError("-mtriple: '" + Settings.Triple +
                             "' is not an nvptx or nvptx64 triple");
  SubtargetFeatures Features(signedFeatures(Settings.Features));
  for (StringRef Feature : Features.getFeatures())
    if (!isFeature(Feature.drop_front()))
      return createStringError("-mattr: unknown feature '" + Feature +
                               "'; a PTX version looks like +ptx80");
  if (!Settings.MoreCpus.empty() && Settings.Emit != OutputKind::Fatbin)
    return createStringError("-mcpu names both " + Settings.Cpu + " and " +
                             Settings.MoreCpus.front() +
                             ", and only a .fatbin holds code for two GPUs");
  return Settings.Cpu.empty() ? Error::success() : checkCpu(Settings.Cpu);
}

Expected<GpuTarget> chooseTarget(const Config &Settings, const Module &M) {
  GpuTarget Target = targetNamedBy(M);
  if (!Settings.Cpu.empty())
    Target.Cpu = Settings.Cpu;
  if (Error Problem = checkCpu(Target.Cpu))
    return createStringError("the module names an " +
                             toString(std::move(Problem)));
  if (unsigned Fixed = ptxInFeatures(signedFeatures(Settings.Features))) {
    Target.RequestedPtx = Fixed;
    Target.PtxIsFixed = true;
    if (unsigned First = firstPtxFor(Target.Cpu); Fixed < First)
      return createStringError(Target.Cpu + " needs -mattr=+ptx" +
                               Twine(First) + " or newer");
  }
  if (!isFeature("ptx" + utostr(Target.minimumPtx())))
    return createStringError("the module asks for +ptx" +
                             Twine(Target.minimumPtx()) +
                             ", which LLVM 22 does not know; choose a version "
                             "with -mattr=+ptxNN");
  return Target;
}

static CodeGenOptLevel codeGenLevel(OptLevel Level) {
  switch (Level) {
  case OptLevel::O0:
    return CodeGenOptLevel::None;
  case OptLevel::O1:
    return CodeGenOptLevel::Less;
  case OptLevel::O3:
    return CodeGenOptLevel::Aggressive;
  default:
    return CodeGenOptLevel::Default;
  }
}

std::shared_ptr<TargetMachine> machineFor(const Job &Work, const Module &M,
                                          unsigned Ptx) {
  const Config &Settings = Work.Settings;
  if (&M == Work.Program && Ptx == Settings.Passes.Target.minimumPtx())
    return Work.Machine;
  const Triple &TheTriple = M.getTargetTriple();
  TargetOptions Options = codegen::InitTargetOptionsFromCodeGenFlags(TheTriple);
  // llc's comments repeat names from the IR, which ptxas may not accept.
  Options.MCOptions.AsmVerbose = Settings.imitatesLlc();
  if (std::optional<bool> Fuse = Settings.Passes.Math.FuseMultiplyAdd)
    Options.AllowFPOpFusion = *Fuse ? FPOpFusion::Fast : FPOpFusion::Strict;

  ScopedLlvmFlag Widths(LlvmFlag::ShortPointers,
                        hasShortPointers(M.getDataLayout()));
  return std::shared_ptr<TargetMachine>(
      backEndFor(TheTriple).createTargetMachine(
          TheTriple, Settings.Passes.Target.Cpu, "+ptx" + utostr(Ptx), Options,
          std::nullopt, std::nullopt, codeGenLevel(Settings.Level)));
}

} // namespace nvptxopt
