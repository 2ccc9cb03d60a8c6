// The part of the report that only ptxas knows. `ptxas -v` prints:
//
//   ptxas info    : Compiling entry function 'k' for 'sm_90'
//   ptxas info    : Function properties for k
//       72 bytes stack frame, 52 bytes spill stores, 52 bytes spill loads
//   ptxas info    : Used 24 registers, used 0 barriers, 400 bytes smem
//   ptxas info    : Function properties for callee
//       0 bytes stack frame, 20 bytes spill stores, 20 bytes spill loads
//
// It compiles a callee anew for each kernel, unless the code is relocatable or
// for a debugger. Then the callee's lines come once, at any place.

#include "passes/nvvm/GpuTarget.h"
#include "tool/report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace nvptxopt {

namespace {

struct Spills {
  uint64_t StoreBytes = 0, LoadBytes = 0;
};

/// What ptxas printed from one kernel's first line up to the next kernel's.
struct KernelLines {
  StringRef Usage;
  StringMap<Spills> Functions;
};

} // namespace

/// The 400 of "400 bytes smem". ptxas leaves out some figures that are 0.
static uint64_t numberBefore(StringRef Line, StringRef Unit) {
  uint64_t Number = 0;
  if (Line.contains(Unit))
    to_integer(Line.split(Unit).first.rsplit(' ').second, Number, 10);
  return Number;
}

/// Without a bound, a size is assumed at which any kernel can be launched.
static uint64_t blockThreadsOf(const KernelReport &Kernel) {
  constexpr uint64_t Usual = 256, Most = 1024;
  for (const auto &[Directive, Sides] : Kernel.LaunchBounds) {
    if (Directive != "reqntid" && Directive != "maxntid")
      continue;
    uint64_t Threads = 1;
    for (uint64_t Side : Sides)
      Threads = SaturatingMultiply(Threads, Side);
    return std::clamp<uint64_t>(Threads, 1, Most);
  }
  return Usual;
}

void addPtxasFigures(ModuleReport &Report, StringRef Printed) {
  StringMap<KernelLines> Kernels;
  StringMap<Spills> Anywhere;
  StringRef Kernel, Function;
  for (StringRef Line : split(Printed, '\n')) {
    if (Line.contains("Compiling entry function '"))
      Kernel = Line.split('\'').second.split('\'').first;
    else if (Line.contains("Function properties for "))
      Function = Line.rtrim().rsplit(' ').second;
    else if (Line.contains(" bytes stack frame, "))
      Anywhere[Function] = Kernels[Kernel].Functions[Function] = {
          numberBefore(Line, " bytes spill stores"),
          numberBefore(Line, " bytes spill loads")};
    else if (Line.contains(": Used ") && Kernels[Kernel].Usage.empty())
      Kernels[Kernel].Usage = Line;
  }

  for (KernelReport &Each : Report.Kernels) {
    const KernelLines &Lines = Kernels[Each.Name];
    if (Lines.Usage.empty())
      continue;
    PtxasReport &Figures = Each.Assembled.emplace();
    Figures.Registers = numberBefore(Lines.Usage, " registers");
    for (unsigned Reached : Report.Symbols.reachedFrom(Each.Symbol)) {
      StringRef Name = Report.Symbols.All[Reached].Name;
      Spills Own = (Lines.Functions.contains(Name) ? Lines.Functions : Anywhere)
                       .lookup(Name);
      Figures.SpillStoreBytes += Own.StoreBytes;
      Figures.SpillLoadBytes += Own.LoadBytes;
    }
    Figures.Fills = occupancyOn(GpuTarget{Report.Cpu}.sm(),
                                blockThreadsOf(Each), Figures.Registers,
                                numberBefore(Lines.Usage, " bytes smem"));
  }
}

} // namespace nvptxopt
