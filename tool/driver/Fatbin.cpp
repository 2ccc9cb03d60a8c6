#include "tool/driver/Fatbin.h"
#include "tool/driver/Diagnostics.h"
#include "tool/driver/Toolkit.h"
#include "tool/parallel/Workers.h"
#include "tool/ptx/Module.h"

#include "llvm/Support/Threading.h"

#include <latch>

using namespace llvm;

namespace nvptxopt {

namespace {

struct GpuBuild {
  std::string Cpu, Messages;
  Compilation Result;
};

} // namespace

static void buildEach(MutableArrayRef<GpuBuild> Builds, const Config &Settings,
                      ArrayRef<MemoryBufferRef> Inputs, bool InColor,
                      const std::function<void(Stage)> &OnStage) {
  // LLVM's options and timers belong to the whole process.
  bool IsSerial = !Settings.LlvmArguments.empty() || Settings.TimePasses;
  unsigned Threads =
      IsSerial ? 1 : hardware_concurrency(Settings.Jobs).compute_thread_count();
  // The caller can watch only one thread read, so the others start later.
  std::latch InputsAreRead(1);
  runTasks(Builds.size(), Threads, [&](size_t Index) {
    GpuBuild &Build = Builds[Index];
    Config One = Settings;
    One.Emit = OutputKind::Cubin;
    One.Cpu = Build.Cpu;
    One.MoreCpus.clear();
    One.Jobs = divideCeil(Threads, Builds.size());
    One.SkipTeardown = false;
    raw_string_ostream Log(Build.Messages);
    Log.enable_colors(InColor);
    if (Index != 0) {
      InputsAreRead.wait();
      One.Passes.Link.GuardReading = LinkOptions().GuardReading;
      Build.Result = compile(One, Inputs, Log);
      return;
    }
    bool IsReleased = false;
    auto Release = [&] {
      if (!std::exchange(IsReleased, true))
        InputsAreRead.count_down();
    };
    Build.Result = compile(One, Inputs, Log, [&](Stage Next) {
      OnStage(Next);
      if (Next != Stage::Reading)
        Release();
    });
    Release();
  });
}

static Expected<std::string> pack(ArrayRef<GpuBuild> Builds,
                                  const Config &Settings,
                                  DiagnosticLog &Diagnostics) {
  constexpr StringRef Output = "all.fatbin";
  std::unique_ptr<Workspace> Space;
  if (Error Problem = Workspace::create().moveInto(Space))
    return Problem;
  std::vector<std::string> Arguments = {"-64", "--create", Space->path(Output)};
  for (const GpuBuild &Build : Builds) {
    const Compilation &Built = Build.Result;
    StringRef Cpu = ptx::Module(Built.AssembledPtx).Cpu;
    for (auto [Kind, Content] :
         {std::pair("elf", &Built.Output), {"ptx", &Built.AssembledPtx}}) {
      std::string Name = (Cpu + "." + Kind).str();
      if (Error Problem = Space->write(Name, *Content))
        return Problem;
      Arguments.push_back("--image3=kind=" + std::string(Kind) +
                          ",sm=" + Cpu.split('_').second.str() +
                          ",file=" + Space->path(Name));
    }
  }
  return runToolkitProgram("fatbinary", Arguments, *Space, Output,
                           Settings.Passes.Link, Diagnostics);
}

/// The GPUs' tables follow each other. Their depfiles differ only where a
/// library serves some of them, and Make and Ninja merge rules for one target.
static void mergeSideFiles(std::vector<OutputFile> &All,
                           ArrayRef<OutputFile> More) {
  for (const OutputFile &File : More) {
    auto Known = find_if(
        All, [&](const OutputFile &Each) { return Each.Path == File.Path; });
    if (Known == All.end())
      All.push_back(File);
    else if (!StringRef(Known->Content).contains(File.Content))
      Known->Content += File.Content;
  }
}

Compilation compileFatbin(const Config &Settings,
                          ArrayRef<MemoryBufferRef> Inputs, raw_ostream &Log,
                          const std::function<void(Stage)> &OnStage) {
  std::vector<GpuBuild> Builds = {{Settings.Cpu}};
  for (const std::string &Cpu : Settings.MoreCpus)
    Builds.push_back({Cpu});
  buildEach(Builds, Settings, Inputs, Log.has_colors(), OnStage);

  Compilation Result;
  StringSet<> Printed;
  for (const GpuBuild &Build : Builds) {
    if (Printed.insert(Build.Messages).second)
      Log << Build.Messages;
    Result.Outcome = std::max(Result.Outcome, Build.Result.Outcome);
    mergeSideFiles(Result.SideFiles, Build.Result.SideFiles);
  }
  if (Result.Outcome != Status::Done)
    return Result;

  DiagnosticLog Diagnostics(Settings, Log);
  if (Error Problem =
          pack(Builds, Settings, Diagnostics).moveInto(Result.Output))
    Diagnostics.report({DS_Error, "", toString(std::move(Problem))});
  return Diagnostics.failed() ? Compilation{Status::Rejected} : Result;
}

} // namespace nvptxopt
