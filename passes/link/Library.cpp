#include "passes/link/Library.h"
#include "passes/Pipeline.h"
#include "passes/Registry.h"
#include "passes/link/LayoutChange.h"
#include "passes/nvvm/Annotations.h"
#include "passes/nvvm/Marks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/IRMover.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace nvptxopt {

constexpr const char *Constructors = "llvm.global_ctors",
                     *Destructors = "llvm.global_dtors";

static Expected<std::unique_ptr<Module>> parsePlainText(MemoryBufferRef Text,
                                                        LLVMContext &Context) {
  SMDiagnostic Problem;
  if (std::unique_ptr<Module> Parsed = parseIR(Text, Problem, Context))
    return Parsed;
  return createStringError("it is neither bitcode nor valid IR (line " +
                           Twine(Problem.getLineNo()) + ": " +
                           Problem.getMessage() + ")");
}

static Expected<std::unique_ptr<Module>>
readLazily(MemoryBufferRef Content, LLVMContext &Context,
           const LinkOptions &Options) {
  if (isBitcode(Content.getBuffer().bytes_begin(),
                Content.getBuffer().bytes_end()))
    return getLazyBitcodeModule(Content, Context);
  // The parser needs names, and a NUL that members of an archive lack.
  bool DiscardedNames = Context.shouldDiscardValueNames();
  Context.setDiscardValueNames(false);
  auto Text = MemoryBuffer::getMemBufferCopy(Content.getBuffer(),
                                             Content.getBufferIdentifier());
  auto Parsed = Options.ReadText ? Options.ReadText(*Text, Context)
                                 : parsePlainText(*Text, Context);
  Context.setDiscardValueNames(DiscardedNames);
  return Parsed;
}

Error Library::open(const Module &Program, const PassOptions &Options) {
  if (Error Failure = readLazily(Content, Program.getContext(), Options.Link)
                          .moveInto(Source))
    return Failure;
  const Triple &Own = Source->getTargetTriple();
  // libdevice names a 64-bit triple, but serves both widths.
  bool AnyWidth = Origin == Support || Own.getOSName() == "gpulibs";
  if (!Own.empty() &&
      (!Own.isNVPTX() ||
       (!AnyWidth && Own.getArch() != Program.getTargetTriple().getArch())))
    return createStringError("it was compiled for " + Own.str() +
                             "; compile it for " +
                             Program.getTargetTriple().str());
  Source->setTargetTriple(Program.getTargetTriple());
  StatedLayout = Source->getDataLayoutStr().empty() ? Program.getDataLayout()
                                                    : Source->getDataLayout();
  Source->setDataLayout(Program.getDataLayout());
  return Error::success();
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

static void runInputPasses(Module &M, const PassOptions &Options) {
  FunctionAnalysisManager Functions;
  ModuleAnalysisManager Modules;
  PassBuilder Builder;
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerModuleAnalyses(Modules);
  Modules.registerPass(
      [&] { return FunctionAnalysisManagerModuleProxy(Functions); });
  Functions.registerPass(
      [&] { return ModuleAnalysisManagerFunctionProxy(Modules); });
  registerPasses(Builder, Options);
  ModulePassManager Passes;
  // The program may be past the last two by the time it needs the library.
  cantFail(Builder.parsePassPipeline(
      Passes,
      (InputPasses + ",drop-host-attributes,normalize-debug-info").str()));
  Passes.run(M, Modules);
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
  }
}

/// Cuts the source down to what is needed, and treats that like an input file.
Error Library::prepareUserCode(const Module &Program,
                               ArrayRef<std::string> Names,
                               const PassOptions &Options) {
  sharePrivateSymbols(*Source, Ordinal);
  if (WasLinked)
    Source->setModuleInlineAsm("");
  auto Needed = std::make_unique<Module>(name(), Program.getContext());
  IRMover IntoNeeded(*Needed);
  if (Error Failure = moveInto(IntoNeeded, std::move(Source), Names))
    return Failure;
  Source = std::move(Needed);
  UpgradeNVVMAnnotations(*Source);

  std::string Problems;
  raw_string_ostream Out(Problems);
  bool BrokenDebugInfo = false;
  if (verifyModule(*Source, &Out, &BrokenDebugInfo))
    return createStringError("its IR is not valid: " +
                             StringRef(Problems).rtrim());
  if (Error Failure =
          checkLayoutChange(*Source, StatedLayout, Program.getDataLayout()))
    return Failure;
  changeLayout(*Source, StatedLayout, Program.getDataLayout());
  // Debug info would need a module flag that the program may not have.
  if (BrokenDebugInfo || Program.debug_compile_units().empty() ||
      getDebugMetadataVersionFromModule(*Source) != DEBUG_METADATA_VERSION)
    StripDebugInfo(*Source);
  runInputPasses(*Source, Options);
  return Error::success();
}

/// OpenCL's atomics are device-wide unless they take a scope; libclc's are all
/// system-wide.
static Error narrowOpenClAtomics(Module &Libclc, ArrayRef<std::string> Names) {
  SyncScope::ID Device = Libclc.getContext().getOrInsertSyncScopeID("device");
  for (StringRef Name : Names) {
    Function *F = Libclc.getFunction(Name);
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
static void dropNamedMetadata(Module &Source, bool IsUserCode) {
  if (!IsUserCode && !Source.debug_compile_units().empty())
    StripDebugInfo(Source);
  for (NamedMDNode &Node : make_early_inc_range(Source.named_metadata()))
    if (!IsUserCode ||
        (Node.getName() != "llvm.dbg.cu" && Node.getName() != AnnotationList))
      Node.eraseFromParent();
}

/// Returns whether the program still lacked this library's constructors. The
/// mark is in the module, because later passes link again, and they must run
/// once.
bool Library::claimConstructors(Module &Program) const {
  if (!Source->getNamedValue(Constructors) &&
      !Source->getNamedValue(Destructors))
    return false;
  std::string Mark = mark::ConstructedLibrary.str() + utostr(Ordinal) + "." +
                     utohexstr(xxh3_64bits(Content.getBuffer()));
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

Expected<bool> Library::supply(IRMover &Into, ArrayRef<std::string> Wanted,
                               const PassOptions &Options) {
  // Corrupt bitcode can crash LLVM's reader; the message then blames the file.
  PrettyStackTraceFormat Activity("Reading the library '%s'",
                                  name().str().c_str());
  std::vector<std::string> Names;
  for (const std::string &Name : Wanted) {
    if (!Asked.insert(Name).second)
      continue;
    if (Error Failure =
            Source ? Error::success() : open(Into.getModule(), Options))
      return Failure;
    const GlobalValue *Symbol = Source->getNamedValue(Name);
    if (Symbol && !Symbol->isDeclarationForLinker() &&
        !Symbol->hasLocalLinkage())
      Names.push_back(Name);
  }
  if (Names.empty())
    return false;
  bool Constructs = claimConstructors(Into.getModule());
  if (Constructs)
    Names.insert(Names.end(), {Constructors, Destructors});
  if (Error Failure = Origin == User
                          ? prepareUserCode(Into.getModule(), Names, Options)
                      : Origin == Libclc ? narrowOpenClAtomics(*Source, Names)
                                         : Error::success())
    return Failure;
  if (Constructs) {
    keepState(*Source);
    Names.emplace_back("llvm.compiler.used");
  }
  dropNamedMetadata(*Source, Origin == User);
  WasLinked = true;
  if (Error Failure = moveInto(Into, std::move(Source), Names))
    return Failure;
  return true;
}

} // namespace nvptxopt
