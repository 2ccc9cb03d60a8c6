// The part of the report that the back end decides: it lays out parameters,
// infers address spaces and makes copies after the last pass has run.

#include "passes/nvvm/GpuTarget.h"
#include "passes/nvvm/Kernels.h"
#include "tool/report/PtxOutline.h"
#include "tool/report/Report.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace nvptxopt {
namespace {

/// The most local memory that a function and a chain of its callees take.
struct Stack {
  uint64_t Bytes = 0;
  bool IsMinimum = false;
};

/// What a function or variable adds to each kernel that reaches it.
struct Share {
  ArrayRef<ptx::Variable> Variables;
  uint64_t GenericAccesses = 0;
  ArrayRef<KeptCopy> Copies;
};

} // namespace

static const FunctionOutline *lookUp(const PtxOutline &Ptx, StringRef Name) {
  const auto *Found = Ptx.Functions.find(Name);
  return Found == Ptx.Functions.end() ? nullptr : &Found->second;
}

/// `Known` is shared between kernels. A function is entered in it as a minimum
/// while its callees are measured, which is what a recursive call then sees.
static Stack stackOf(StringRef Kernel, const PtxOutline &Ptx,
                     DenseMap<StringRef, Stack> &Known) {
  SmallVector<std::pair<StringRef, bool>> Pending = {{Kernel, false}};
  while (!Pending.empty()) {
    auto [Name, CalleesAreKnown] = Pending.pop_back_val();
    const FunctionOutline *F = lookUp(Ptx, Name);
    if (CalleesAreKnown) {
      Stack Deepest{0, F->HasDynamicFrame};
      for (StringRef Callee : F->Callees) {
        Deepest.Bytes = std::max(Deepest.Bytes, Known[Callee].Bytes);
        Deepest.IsMinimum |= Known[Callee].IsMinimum;
      }
      Known[Name] = {F->FrameBytes + Deepest.Bytes, Deepest.IsMinimum};
    } else if (Known.try_emplace(Name, Stack{0, true}).second && F) {
      Pending.emplace_back(Name, true);
      for (StringRef Callee : F->Callees)
        Pending.emplace_back(Callee, false);
    }
  }
  return Known[Kernel];
}

/// Lays the parameters out for a buffer at the address `Start`.
static void layOutFrom(uint64_t Start, const ptx::Function &Entry,
                       KernelReport &Kernel) {
  Kernel.Parameters.resize(Entry.Parameters.size());
  uint64_t End = 0;
  for (auto [Declared, Param] : zip(Entry.Parameters, Kernel.Parameters)) {
    Param.Size = Declared.Size;
    Param.Alignment = Declared.Alignment;
    Param.Offset = alignTo(Start + End, Param.Alignment) - Start;
    End = Param.Offset + Param.Size;
  }
  Kernel.ParameterBytes = End;
}

/// Before sm_100, ptxas aligns a parameter's place in the constant bank, not
/// its offset, which shows from 32 bytes up. Before sm_90, it does so only for
/// a list that fits the old limit.
static uint64_t startOfParameters(StringRef Cpu, uint64_t BytesFromZero) {
  unsigned Sm = GpuTarget{Cpu.str()}.sm();
  if (Sm >= 100 || (Sm < 90 && BytesFromZero > SmallParameterBytes))
    return 0;
  return Sm >= 90 ? 0x210 : Sm >= 70 ? 0x160 : 0x140;
}

static void layOutParameters(const ptx::Function &Entry, StringRef Cpu,
                             KernelReport &Kernel) {
  layOutFrom(0, Entry, Kernel);
  layOutFrom(startOfParameters(Cpu, Kernel.ParameterBytes), Entry, Kernel);
}

static void addVariable(const ptx::Variable &Variable, KernelReport &Kernel) {
  if (Variable.Space == ".texref")
    Kernel.Textures.emplace_back(Variable.Name);
  else if (Variable.Space == ".surfref")
    Kernel.Surfaces.emplace_back(Variable.Name);
  else if (Variable.Space == ".samplerref")
    Kernel.Samplers.emplace_back(Variable.Name);
  else if (Variable.Space == ".shared" &&
           Variable.Link == ptx::Linkage::Extern && !Variable.Size)
    Kernel.HasDynamicShared = true;
  else if (Variable.Space == ".shared")
    Kernel.SharedBytes =
        alignTo(Kernel.SharedBytes, Variable.Alignment) + Variable.Size;
}

using CopiesByFunction = StringMap<SmallVector<KeptCopy, 1>>;

std::vector<unsigned> SymbolGraph::reachedFrom(unsigned Start) const {
  std::vector<unsigned> Reached = {Start};
  BitVector IsReached(All.size());
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (unsigned Named : All[Reached[Next]].Mentions)
      if (!IsReached.test(Named)) {
        IsReached.set(Named);
        Reached.push_back(Named);
      }
  return Reached;
}

/// Numbers the functions in their order, and then the variables that they name.
/// Many kernels may reach the same symbols, so each name is looked up only
/// here.
static std::vector<Share> numberSymbols(const PtxOutline &Ptx,
                                        const CopiesByFunction &Copies,
                                        SymbolGraph &Graph) {
  MapVector<StringRef, Share> Shares;
  for (const auto &[Name, F] : Ptx.Functions) {
    auto Kept = Copies.find(Name);
    Shares[Name] = {F.Shared, F.GenericAccesses,
                    Kept == Copies.end() ? ArrayRef<KeptCopy>() : Kept->second};
    Graph.All.push_back({Name.str()});
  }
  for (auto [Number, F] : enumerate(make_second_range(Ptx.Functions)))
    for (StringRef Name : F.Mentions) {
      const ptx::Variable *Variable = Ptx.Variables.lookup(Name);
      if (Variable && Shares.try_emplace(Name, Share{*Variable}).second)
        Graph.All.push_back({Name.str()});
      const FunctionOutline *Named = lookUp(Ptx, Name);
      if (Named ? !Named->Definition->IsKernel : Variable != nullptr)
        Graph.All[Number].Mentions.push_back(Shares.find(Name) -
                                             Shares.begin());
    }
  auto InOrder = make_second_range(Shares);
  return {InOrder.begin(), InOrder.end()};
}

static void addShare(const Share &Added, KernelReport &Kernel) {
  for (const ptx::Variable &Variable : Added.Variables)
    addVariable(Variable, Kernel);
  Kernel.GenericAccesses += Added.GenericAccesses;
  append_range(Kernel.KeptCopies, Added.Copies);
}

/// Remarks are made before symbols are renamed, and some more than once.
static CopiesByFunction group(ArrayRef<KeptCopy> Copies,
                              const ModuleReport &Report) {
  StringMap<StringRef> NewNames;
  for (const auto &[Old, New] : Report.Renamed)
    NewNames[Old] = New;
  CopiesByFunction Groups;
  for (KeptCopy Copy : Copies) {
    if (StringRef New = NewNames.lookup(Copy.Function); !New.empty())
      Copy.Function = New;
    if (auto &Group = Groups[Copy.Function]; !is_contained(Group, Copy))
      Group.push_back(std::move(Copy));
  }
  return Groups;
}

void completeReport(ModuleReport &Report, StringRef Text,
                    ArrayRef<KeptCopy> Copies) {
  ptx::Module Model(Text);
  PtxOutline Ptx(Model);
  Report.Cpu = Model.Cpu;
  Report.PtxVersion = Model.Version;

  StringMap<std::vector<ParameterReport>> FromModule;
  for (KernelReport &Kernel : std::exchange(Report.Kernels, {}))
    FromModule[Kernel.Name] = std::move(Kernel.Parameters);
  StringMap<StringRef> OldNames;
  for (const auto &[Old, New] : Report.Renamed)
    OldNames[New] = Old;
  CopiesByFunction Groups = group(Copies, Report);
  std::vector<Share> Shares = numberSymbols(Ptx, Groups, Report.Symbols);
  DenseMap<StringRef, Stack> Stacks;
  BitVector WasReached(Ptx.Functions.size());

  // The PTX has the whole list: the back end adds kernels for constructors.
  for (auto [Number, Outline] : enumerate(make_second_range(Ptx.Functions))) {
    const ptx::Function &Entry = *Outline.Definition;
    StringRef Name = Entry.Name;
    if (!Entry.IsKernel)
      continue;
    KernelReport &Kernel = Report.Kernels.emplace_back();
    Kernel.Name = Name;
    Kernel.DemangledName =
        demangle(OldNames.contains(Name) ? OldNames[Name] : Name);
    Kernel.Parameters = std::move(FromModule[Name]);
    layOutParameters(Entry, Model.Cpu, Kernel);
    Kernel.LaunchBounds = Entry.Directives;
    Kernel.Symbol = Number;
    for (unsigned Reached : Report.Symbols.reachedFrom(Number)) {
      addShare(Shares[Reached], Kernel);
      if (Reached < Ptx.Functions.size()) {
        Report.RepeatedCallees += WasReached[Reached];
        WasReached.set(Reached);
      }
    }
    Stack Deepest = stackOf(Name, Ptx, Stacks);
    Kernel.LocalBytes = Deepest.Bytes;
    Kernel.LocalBytesAreMinimum = Deepest.IsMinimum;
  }
}

} // namespace nvptxopt
