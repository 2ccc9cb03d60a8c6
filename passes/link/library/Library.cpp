#include "passes/link/library/Library.h"
#include "passes/frontend/InputPasses.h"
#include "passes/link/HostSymbols.h"
#include "passes/link/reader/LayoutChange.h"
#include "passes/link/reader/Repair.h"
#include "passes/nvvm/Annotations.h"
#include "passes/nvvm/Marks.h"
#include "passes/utils/DebugUnits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Linker/IRMover.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace nvptxopt {

constexpr const char *Constructors = "llvm.global_ctors",
                     *Destructors = "llvm.global_dtors";

Error Library::guarded(const PassOptions &Options,
                       function_ref<Error()> Read) const {
  std::optional<Error> Result;
  Options.Link.GuardReading(*Content.Bytes, [&] { Result = Read(); });
  assert(Result && "the guard must run what it is given");
  return std::move(*Result);
}

Error Library::open(const Module &Program) {
  if (Error Failure = openInput(Content, Program.getContext(),
                                Program.getTargetTriple().str())
                          .moveInto(Opened))
    return Failure;
  const Triple &Own = Opened.IR->getTargetTriple();
  // libdevice names a 64-bit triple, but serves both widths.
  bool AnyWidth = Origin == Support || Own.getOSName() == "gpulibs";
  if (!Own.empty() &&
      (!Own.isNVPTX() ||
       (!AnyWidth && Own.getArch() != Program.getTargetTriple().getArch())))
    return createStringError("it was compiled for " + Own.str() +
                             "; compile it for " +
                             Program.getTargetTriple().str());
  Opened.IR->setTargetTriple(Program.getTargetTriple());
  Opened.IR->setDataLayout(Program.getDataLayout());
  // Text has been parsed whole, so nothing is saved by verifying only a part.
  return Content.IsBitcode ? Error::success() : completeInput(*Opened.IR);
}

static Error moveInto(IRMover &Into, std::unique_ptr<Module> Source,
                      ArrayRef<std::string> Names) {
  SmallVector<GlobalValue *> Roots;
  for (const std::string &Name : Names)
    if (GlobalValue *Root = Source->getNamedValue(Name))
      Roots.push_back(Root);
  return Into.move(
      std::move(Source), Roots,
      [](GlobalValue &Used, const IRMover::ValueAdder &Add) { Add(Used); },
      /*IsPerformingImport=*/false);
}

/// Calls a pass that asks for no analysis. Its remarks go by `Name`.
static void apply(bool (&Pass)(Module &, PassContext &), const char *Name,
                  Module &M, const PassOptions &Options,
                  StringRef Parameters = "") {
  ModuleAnalysisManager None;
  PassContext Context(Name, {Parameters}, M, Options, None);
  Pass(M, Context);
}

/// The mover copies private symbols for each request, which would split state,
/// and give one object two addresses.
static void sharePrivateSymbols(Module &Source, unsigned Ordinal) {
  for (auto [Index, Symbol] :
       enumerate(concat<GlobalObject>(Source.globals(), Source.functions()))) {
    auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
    bool IsState = Variable && !Variable->isConstant();
    if (!Symbol.hasLocalLinkage() ||
        (!IsState && Symbol.hasGlobalUnnamedAddr()))
      continue;
    Symbol.setName(Symbol.getName() + "_lib" + Twine(Ordinal) + "_" +
                   Twine(Index));
    Symbol.setLinkage(GlobalValue::ExternalLinkage);
    // However it is marked, the host cannot know it by this name.
    if (Variable)
      Variable->addAttribute(mark::LibraryState);
  }
}

/// The lists that name these variables stay behind, so each gets a mark.
static void markVariablesOfHost(Module &Source) {
  SmallVector<GlobalValue *> Listed;
  collectUsedGlobalVariables(Source, Listed, /*CompilerUsed=*/false);
  append_range(Listed, symbolsOfHost(Source));
  for (GlobalValue *Symbol : Listed)
    if (isa<GlobalVariable>(Symbol) && !Symbol->hasLocalLinkage() &&
        !Symbol->isDeclaration())
      Symbol->setVisibility(GlobalValue::ProtectedVisibility);
}

/// Cuts the library down to what is needed, and reads that like an input.
Error Library::readUserCode(const Module &Program,
                            ArrayRef<std::string> Names) {
  markVariablesOfHost(*Opened.IR);
  sharePrivateSymbols(*Opened.IR, Ordinal);
  if (WasLinked)
    Opened.IR->setModuleInlineAsm("");
  auto Needed = std::make_unique<Module>(name(), Program.getContext());
  IRMover IntoNeeded(*Needed);
  if (Error Failure = moveInto(IntoNeeded, std::move(Opened.IR), Names))
    return Failure;
  if (Error Failure = completeInput(*Needed))
    return Failure;
  const DataLayout &Layout = Program.getDataLayout();
  if (Error Failure = checkLayoutChange(*Needed, Opened.StatedLayout, Layout))
    return Failure;
  changeLayout(*Needed, Opened.StatedLayout, Layout);
  Opened.IR = std::move(Needed);
  return Error::success();
}

/// OpenCL's atomics are device-wide unless they take a scope; clang makes all
/// of them system-wide.
static Error narrowOpenClAtomics(Module &Source, ArrayRef<std::string> Names) {
  SyncScope::ID Device = Source.getContext().getOrInsertSyncScopeID("device");
  for (StringRef Name : Names) {
    Function *F = Source.getFunction(Name);
    if (!F || !Name.contains("atom") || Name.contains("_explicit"))
      continue;
    if (Error Failure = F->materialize())
      return Failure;
    for (Instruction &I : instructions(*F))
      if (getAtomicSyncScopeID(&I) == SyncScope::System && I.isAtomic())
        setAtomicSyncScopeID(&I, Device);
  }
  return Error::success();
}

/// A library has no say in the program's flags, dialect or producer.
static void keepOnlyNamedMetadata(Module &Source, ArrayRef<StringRef> Kept) {
  for (NamedMDNode &Node : make_early_inc_range(Source.named_metadata()))
    if (!is_contained(Kept, Node.getName()))
      Node.eraseFromParent();
}

/// Returns whether the program still lacked this library's constructors. The
/// mark is in the module, because later passes link again, and they must run
/// once.
bool Library::claimConstructors(Module &Program) const {
  if (!Opened.IR->getNamedValue(Constructors) &&
      !Opened.IR->getNamedValue(Destructors))
    return false;
  std::string Mark = mark::ConstructedLibrary.str() + utostr(Ordinal) + "." +
                     utohexstr(xxh3_64bits(Content.Bytes->getBuffer()));
  return !Program.getNamedMetadata(Mark) &&
         Program.getOrInsertNamedMetadata(Mark);
}

/// What constructors have set up must be there for code that is linked later.
static void keepState(Module &Source) {
  SmallVector<GlobalValue *> State;
  for (GlobalVariable &Variable : Source.globals())
    if (!Variable.isDeclaration() && !Variable.isConstant() &&
        !Variable.hasAppendingLinkage())
      State.push_back(&Variable);
  appendToCompilerUsed(Source, State);
}

Error Library::linkUserCode(IRMover &Into, std::vector<std::string> Names,
                            const PassOptions &Options) {
  Module &Program = Into.getModule();
  bool Constructs = claimConstructors(Program);
  if (Constructs)
    Names.insert(Names.end(), {Constructors, Destructors});
  if (Error Failure =
          guarded(Options, [&] { return readUserCode(Program, Names); }))
    return Failure;

  Module &Code = *Opened.IR;
  // Debug info would need a module flag that the program may not have.
  if (Program.debug_compile_units().empty())
    StripDebugInfo(Code);
  apply(upgradeNvvmDialect, "upgrade-nvvm-dialect", Code, Options);
  apply(relaxCudaAtomics, "relax-cuda-atomics", Code, Options);
  apply(dropHostAttributes, "drop-host-attributes", Code, Options);
  if (Constructs) {
    keepState(Code);
    Names.emplace_back("llvm.compiler.used");
  }
  keepOnlyNamedMetadata(Code, {"llvm.dbg.cu", AnnotationList});

  // The library's debug info ends up with no more detail than the program's.
  bool HasDebugInfo = !Code.debug_compile_units().empty();
  bool KeepsVariables =
      any_of(Program.debug_compile_units(), describesVariables);
  if (Error Failure = moveInto(Into, std::move(Opened.IR), Names))
    return Failure;
  if (HasDebugInfo)
    apply(normalizeDebugInfo, "normalize-debug-info", Program, Options,
          KeepsVariables ? "" : "lines-only");
  return Error::success();
}

/// These libraries are known, so their bodies go straight into the program.
Error Library::linkSystemCode(IRMover &Into, ArrayRef<std::string> Names) {
  if (Origin == OpenCl)
    if (Error Failure = narrowOpenClAtomics(*Opened.IR, Names))
      return Failure;
  if (!Opened.IR->debug_compile_units().empty())
    StripDebugInfo(*Opened.IR);
  keepOnlyNamedMetadata(*Opened.IR, {});
  if (Error Failure = moveInto(Into, std::move(Opened.IR), Names))
    return Failure;
  repairOldIR(Into.getModule());
  return Error::success();
}

Expected<bool> Library::supply(IRMover &Into, ArrayRef<std::string> Wanted,
                               const PassOptions &Options) {
  std::vector<std::string> Names;
  for (const std::string &Name : Wanted) {
    if (!Asked.insert(Name).second)
      continue;
    if (!Opened.IR)
      if (Error Failure =
              guarded(Options, [&] { return open(Into.getModule()); }))
        return Failure;
    const GlobalValue *Symbol = Opened.IR->getNamedValue(Name);
    if (Symbol && !Symbol->isDeclarationForLinker() &&
        !Symbol->hasLocalLinkage())
      Names.push_back(Name);
  }
  if (Names.empty())
    return false;
  if (Error Failure = Origin == User ? linkUserCode(Into, Names, Options)
                                     : guarded(Options, [&] {
                                         return linkSystemCode(Into, Names);
                                       }))
    return Failure;
  WasLinked = true;
  return true;
}

} // namespace nvptxopt
