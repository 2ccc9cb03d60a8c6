#include "tool/report/Report.h"
#include "tool/support/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <array>

using namespace llvm;

namespace nvptxopt {

static std::string cell(StringRef Text) {
  return Text.empty() ? "-" : printable(Text);
}

static void printParameters(const KernelReport &Kernel, raw_ostream &Out) {
  using Row = std::array<std::string, 7>;
  constexpr unsigned NumberColumns = 3;
  std::vector<Row> Rows = {
      {"offset", "size", "align", "space", "access", "name", "type"}};
  for (const ParameterReport &Param : Kernel.Parameters) {
    bool IsHandle = Param.Kind == "image" || Param.Kind == "sampler";
    Rows.push_back(
        {utostr(Param.Offset), utostr(Param.Size), utostr(Param.Alignment),
         cell(IsHandle ? Param.Kind : Param.AddressSpace), cell(Param.Access),
         cell(Param.Name),
         cell(Param.SourceType.empty() ? Param.Type : Param.SourceType)});
  }
  std::array<size_t, std::tuple_size_v<Row>> Widths = {};
  for (const Row &Cells : Rows)
    for (auto [Width, Cell] : zip(drop_end(Widths), Cells))
      Width = std::max(Width, Cell.size());
  for (const Row &Cells : Rows) {
    Out << "  ";
    for (auto [Column, Cell] : enumerate(Cells))
      Out << "  "
          << (Column < NumberColumns ? right_justify(Cell, Widths[Column])
                                     : left_justify(Cell, Widths[Column]));
    Out << '\n';
  }
}

static raw_ostream &label(raw_ostream &Out, StringRef Label) {
  return Out << "  " << left_justify(Label, 18);
}

static void printFigures(const PtxasReport &Figures, raw_ostream &Out) {
  label(Out, "registers") << Figures.Registers << '\n';
  label(Out, "spills") << Figures.SpillStoreBytes << " bytes stored, "
                       << Figures.SpillLoadBytes << " loaded\n";
  const std::optional<Occupancy> &Fills = Figures.Fills;
  if (!Fills)
    return;
  label(Out, "occupancy") << divideNearest(100 * Fills->Warps, Fills->MaxWarps)
                          << "% in blocks of " << Fills->BlockThreads
                          << " threads";
  if (Fills->Warps < Fills->MaxWarps)
    Out << ", limited by " << join(split(Fills->LimitedBy, '_'), " ");
  Out << '\n';
}

static void printKernel(const KernelReport &Kernel, raw_ostream &Out) {
  Out << "\nkernel " << cell(Kernel.Name) << '\n';
  if (Kernel.DemangledName != Kernel.Name)
    label(Out, "demangled") << cell(Kernel.DemangledName) << '\n';
  label(Out, "parameters") << Kernel.ParameterBytes << " bytes\n";
  if (!Kernel.Parameters.empty())
    printParameters(Kernel, Out);
  for (const auto &[Directive, Numbers] : Kernel.LaunchBounds)
    label(Out, "launch bound") << Directive << (Numbers.empty() ? "" : " ")
                               << formatv("{0}\n", iterator_range(Numbers));
  label(Out, "shared memory")
      << Kernel.SharedBytes
      << (Kernel.HasDynamicShared ? " bytes, and dynamic\n" : " bytes\n");
  label(Out, "local memory")
      << Kernel.LocalBytes
      << (Kernel.LocalBytesAreMinimum ? " bytes or more\n" : " bytes\n");
  label(Out, "generic accesses") << Kernel.GenericAccesses << '\n';
  if (Kernel.Assembled)
    printFigures(*Kernel.Assembled, Out);
  for (auto [Label, Names] : {std::pair("textures", &Kernel.Textures),
                              std::pair("surfaces", &Kernel.Surfaces),
                              std::pair("samplers", &Kernel.Samplers)})
    if (!Names->empty())
      label(Out, Label) << join(*Names, ", ") << '\n';
  for (const KeptCopy &Copy : Kernel.KeptCopies)
    label(Out, "copy kept")
        << (Copy.Function == Kernel.Name ? ""
                                         : "in " + cell(Copy.Function) + ": ")
        << cell(Copy.Reason) << '\n';
}

void printTable(const ModuleReport &Report, raw_ostream &Out) {
  Out << "target " << Report.Cpu << ", PTX " << Report.PtxVersion << ", "
      << cell(Report.Triple) << '\n';
  for (const auto &[Old, New] : Report.Renamed)
    Out << "renamed " << cell(Old) << " to " << cell(New) << '\n';
  for (const KernelReport &Kernel : Report.Kernels)
    printKernel(Kernel, Out);
}

} // namespace nvptxopt
