#ifndef NVPTX_OPT_TOOL_REPORT_REPORT_H
#define NVPTX_OPT_TOOL_REPORT_REPORT_H

#include "tool/report/Occupancy.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

/// A missed remark of a pass that removes copies. `Function` is its IR name.
struct KeptCopy {
  std::string Function, Pass, Reason;
  bool operator==(const KeptCopy &) const = default;
};

/// docs/report.md explains the fields of these four.
struct ParameterReport {
  std::string Name, Kind, Type, SourceType, AddressSpace, Access;
  uint64_t Offset = 0, Size = 0, Alignment = 0;
};

struct PtxasReport {
  uint64_t Registers = 0, SpillStoreBytes = 0, SpillLoadBytes = 0;
  std::optional<Occupancy> Fills;
};

struct KernelReport {
  std::string Name, DemangledName;
  std::vector<ParameterReport> Parameters;
  uint64_t ParameterBytes = 0;
  /// Directives such as "maxntid", with their numbers.
  std::vector<std::pair<std::string, std::vector<uint64_t>>> LaunchBounds;
  uint64_t SharedBytes = 0, LocalBytes = 0, GenericAccesses = 0;
  bool HasDynamicShared = false;
  /// Recursion, calls that cannot be followed, or dynamic allocas add to it.
  bool LocalBytesAreMinimum = false;
  std::vector<std::string> Textures, Surfaces, Samplers;
  std::vector<KeptCopy> KeptCopies;
  /// The kernel's number in ModuleReport::Symbols.
  unsigned Symbol = 0;
  std::optional<PtxasReport> Assembled;
};

/// The functions and variables of the PTX, by number.
struct SymbolGraph {
  struct Symbol {
    std::string Name;
    /// The variables and device functions that it names.
    std::vector<unsigned> Mentions;
  };
  std::vector<Symbol> All;

  /// `Start` and all that it names, in any depth, the nearest first.
  std::vector<unsigned> reachedFrom(unsigned Start) const;
};

struct ModuleReport {
  std::string Triple, Cpu, PtxVersion;
  /// Each symbol's old name, and its name in the PTX.
  std::vector<std::pair<std::string, std::string>> Renamed;
  std::vector<KernelReport> Kernels;
  /// A kernel's figures include all that it reaches here.
  SymbolGraph Symbols;
  /// How often a function is reached by a kernel other than the first to do so.
  uint64_t RepeatedCallees = 0;
};

/// The first step: what only the IR tells. Code generation rewrites the module,
/// so this comes before it.
ModuleReport reportOn(const llvm::Module &Final);

/// The second step: layout, bounds and memory, as the module's PTX has them.
void completeReport(ModuleReport &Report, llvm::StringRef Ptx,
                    llvm::ArrayRef<KeptCopy> Copies);

/// The third step, if ptxas is at hand: `Printed` is what `ptxas -v` said.
void addPtxasFigures(ModuleReport &Report, llvm::StringRef Printed);

void printTable(const ModuleReport &Report, llvm::raw_ostream &Out);
void printJson(const ModuleReport &Report, llvm::raw_ostream &Out);

} // namespace nvptxopt

#endif
