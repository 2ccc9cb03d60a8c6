// The driver loads one self-contained PTX module, so library code has to be
// linked as IR. This pass resolves what the module uses and does not define
// from the --link files, our OpenCL built-ins, libclc, libdevice and the
// built-in run time, in that order, until nothing more is found. No file is
// read before a symbol calls for it.
//
// link-libraries<source> stops after libclc. That code is like the program's
// own: the other passes have yet to lower it.

#include "passes/link/Runtime.h"
#include "passes/link/library/Absorb.h"
#include "passes/link/library/AllocationOperators.h"
#include "passes/link/library/Library.h"
#include "passes/link/library/LibraryPaths.h"
#include "passes/link/library/OpenMpRuntime.h"
#include "passes/link/library/WeakSymbols.h"
#include "passes/link/runtime/opencl/Bitcode.h"
#include "passes/nvvm/Kernels.h"
#include "passes/nvvm/Marks.h"
#include "passes/nvvm/OpenCl.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Calls.h"
#include "passes/utils/Reflect.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Linker/IRMover.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace nvptxopt {
namespace {

using Names = std::vector<std::string>;

/// A place where symbols may be found.
struct Provider {
  Library::Kind Kind;
  /// Whether a symbol of this name is a reason to look.
  std::function<bool(StringRef)> MayDefine;
  /// Returns the file, or nothing if it is not installed. What is embedded
  /// has none.
  std::function<std::string()> Locate;
  /// These go into the message if it is not installed.
  std::string Title, Remedy;
  /// If set, it is asked for each request, and the file is not read.
  std::function<Expected<std::string>(ArrayRef<std::string>)> Excerpt;

  bool WasRead = false;
  bool IsAbsent = false;
  std::vector<Library> Members;
};

class LibraryLinker {
public:
  LibraryLinker(Module &M, const PassContext &Context)
      : M(M), Context(Context) {}

  /// Returns whether anything was linked.
  bool run(MutableArrayRef<Provider> Providers);

private:
  bool linkFrom(Provider &From, const Names &Missing);
  Error read(Provider &From, const std::string &Path);

  Module &M;
  const PassContext &Context;
  std::optional<IRMover> Mover;
  unsigned LibraryCount = 0;
  /// The libraries' buffers point into these.
  std::vector<std::unique_ptr<MemoryBuffer>> Files;
};

} // namespace

static Names missingSymbols(const Module &M) {
  Names Missing;
  for (const GlobalValue &Symbol : M.global_values())
    if (isMissing(Symbol) && !Symbol.getName().starts_with("llvm."))
      Missing.push_back(Symbol.getName().str());
  return Missing;
}

static Names wantedFrom(const Provider &From, const Names &Missing) {
  Names Wanted;
  copy_if(Missing, std::back_inserter(Wanted), From.MayDefine);
  return Wanted;
}

static void reportUnusable(const PassContext &Context, StringRef Name,
                           Error Failure) {
  Context.error("cannot link library '" + Name +
                "': " + toString(std::move(Failure)));
}

/// Returns whether it marked any function as reported.
static bool reportAbsent(const Provider &From, Module &M,
                         const PassContext &Context) {
  bool IsError = Context.options().Link.RequireDefinitions, Marked = false;
  Names Described;
  for (const std::string &Name : wantedFrom(From, missingSymbols(M))) {
    GlobalValue &Symbol = *M.getNamedValue(Name);
    if (mark::wasReportedMissing(Symbol))
      continue;
    Described.push_back(describe(Symbol));
    if (IsError && isa<Function>(Symbol)) {
      cast<Function>(Symbol).addFnAttr(mark::ReportedMissing);
      Marked = true;
    }
  }
  if (Described.empty())
    return false;
  std::string Message = From.Title + " was not found, and is needed for " +
                        join(Described, ", ") + "; " + From.Remedy;
  if (IsError)
    Context.error(Message);
  else
    Context.warning(Message);
  return Marked;
}

Error LibraryLinker::read(Provider &From, const std::string &Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return errorCodeToError(File.getError());
  if (const auto &Notify = Context.options().Link.OnLibraryRead)
    Notify(Path);
  std::vector<Source> Members;
  if (Error Failure = collectSources(*Files.emplace_back(std::move(*File)),
                                     ForeignMembers::Skip, Members))
    return Failure;
  for (Source &Member : Members)
    From.Members.emplace_back(std::move(Member), From.Kind, LibraryCount++);
  return Error::success();
}

static Error readExcerpt(Provider &From, const Names &Wanted) {
  From.Members.clear();
  Expected<std::string> Bitcode = From.Excerpt(Wanted);
  if (!Bitcode)
    return Bitcode.takeError();
  From.Members.emplace_back(
      Source{MemoryBuffer::getMemBufferCopy(*Bitcode, From.Locate()),
             /*IsBitcode=*/true},
      From.Kind, 0);
  return Error::success();
}

bool LibraryLinker::linkFrom(Provider &From, const Names &Missing) {
  Names Wanted = wantedFrom(From, Missing);
  if (Wanted.empty())
    return false;
  if (From.Excerpt) {
    if (Error Failure = readExcerpt(From, Wanted))
      reportUnusable(Context, From.Locate(), std::move(Failure));
  } else if (!std::exchange(From.WasRead, true) && From.Locate) {
    std::string Path = From.Locate();
    From.IsAbsent = Path.empty();
    if (Error Failure = Path.empty() ? Error::success() : read(From, Path))
      reportUnusable(Context, Path, std::move(Failure));
  }
  for (Library &Member : From.Members) {
    if (!Mover)
      Mover.emplace(M);
    Expected<bool> Supplied = Member.supply(*Mover, Wanted, Context.options());
    if (!Supplied) {
      reportUnusable(Context, Member.name(), Supplied.takeError());
      From.Members.clear();
      return false;
    }
    if (*Supplied)
      return true;
  }
  return false;
}

bool LibraryLinker::run(MutableArrayRef<Provider> Providers) {
  for (bool Changed = false;; Changed = true) {
    Names Missing = missingSymbols(M);
    append_range(Missing, unnamedOpenMpNeeds(M));
    // Each round starts at the top, so that earlier libraries win.
    if (none_of(Providers,
                [&](Provider &From) { return linkFrom(From, Missing); }) &&
        !forwardAllocationOperator(M, Context.options().Link))
      return Changed;
    // What only another architecture's branch calls is not needed.
    foldReflection(M, Context);
  }
}

/// OpenCL's built-ins are overloaded functions outside any namespace.
static bool mayBeOpenClBuiltin(StringRef Name) {
  return Name.starts_with("__clc_") ||
         (Name.consume_front("_Z") && !Name.empty() && isDigit(Name.front()));
}

static Provider libclc(const Module &M, const LinkOptions &Options) {
  return {Library::OpenCl, mayBeOpenClBuiltin,
          [&] { return findLibclc(Options, M.getTargetTriple()); }, "libclc",
          "install it (on Debian and Ubuntu: apt install libclc-22) or name "
          "its file with --libclc"};
}

static Provider libdevice(const LinkOptions &Options) {
  return {Library::Support,
          [](StringRef Name) { return Name.starts_with("__nv_"); },
          [&] { return findLibdevice(Options); },
          Options.CudaPath.empty()
              ? "libdevice"
              : "libdevice (below '" + Options.CudaPath + "')",
          "install the CUDA toolkit (or pip install nvidia-nvvm), then name "
          "its folder with --cuda-path or libdevice.10.bc with --libdevice",
          Options.ExcerptOfLibdevice};
}

static Provider embedded(Library::Kind Kind, StringRef Title, StringRef Bitcode,
                         std::function<bool(StringRef)> MayDefine) {
  Provider Result = {Kind, std::move(MayDefine)};
  auto Bytes = MemoryBuffer::getMemBuffer(Bitcode, Title,
                                          /*RequiresNullTerminator=*/false);
  Result.Members.emplace_back(Source{std::move(Bytes), /*IsBitcode=*/true},
                              Kind, 0);
  return Result;
}

static Provider builtInRuntime() {
  return embedded(
      Library::Support, "built-in run time", runtimeBitcode(),
      [](StringRef Name) { return Name.starts_with(RuntimePrefix); });
}

/// Adds what libclc lacks or does less well. A part is read again each time
/// that it is used, so it precedes those that it calls.
static void addOpenClBuiltins(std::vector<Provider> &Providers, const Module &M,
                              const LinkOptions &Options) {
  // Each name that a part defines holds one of its words.
  auto Add = [&](StringRef Bitcode, const SmallVector<StringRef> &Words) {
    Providers.push_back(embedded(
        Library::OpenCl, "OpenCL built-ins", Bitcode, [Words](StringRef Name) {
          return any_of(Words,
                        [&](StringRef Word) { return Name.contains(Word); });
        }));
  };
  Add(openClHalfBitcode(), {"Dh", "convert_half", "_Z3nan"});
  Add(openClGroupsBitcode(), {"_group", "get_enqueued_"});
  Add(openClLaunchBitcode(), {"get_", "__opencl_", "__to_"});
  Add(openClAtomicsBitcode(), {"atom"});
  // CUDA's driver interface has no samplers.
  if (!usesCudaInterface(M))
    Add(openClImagesBitcode(), {"_image"});
  if (!findLibdevice(Options).empty())
    Add(openClMathBitcode(), {"_Z"});
}

static std::vector<Provider> providersFor(const Module &M,
                                          const PassContext &Context) {
  const LinkOptions &Options = Context.options().Link;
  std::vector<Provider> Providers;
  for (const std::string &Path : Options.Libraries) {
    // A misspelt name is worth an error even if nothing is missing.
    if (std::error_code Problem =
            sys::fs::access(Path, sys::fs::AccessMode::Exist))
      reportUnusable(Context, Path, errorCodeToError(Problem));
    else
      Providers.push_back({Library::User, [](StringRef) { return true; },
                           [&Path] { return Path; }});
  }
  if (isOpenCl(M) && M.getTargetTriple().isArch64Bit())
    addOpenClBuiltins(Providers, M, Options);
  if (isOpenCl(M) || !Options.Libclc.empty())
    Providers.push_back(libclc(M, Options));
  if (!Context.hasParameter("source")) {
    Providers.push_back(libdevice(Options));
    Providers.push_back(builtInRuntime());
  }
  return Providers;
}

/// The symbols of `M` that are not among `Old`. A declaration that was given a
/// definition is new, because the mover replaces it.
static SmallVector<GlobalValue *> newSymbols(Module &M, ArrayRef<WeakVH> Old) {
  SmallPtrSet<Value *, 32> Known(from_range, Old);
  SmallVector<GlobalValue *> New;
  for (GlobalValue &Symbol : M.global_values())
    if (!Known.contains(&Symbol))
      New.push_back(&Symbol);
  return New;
}

bool linkLibraries(Module &M, PassContext &Context) {
  bool Changed = foldReflection(M, Context);
  SmallVector<WeakVH> Own(make_pointer_range(M.global_values()));
  // The providers point into the linker's files, so they must die first.
  LibraryLinker Linker(M, Context);
  std::vector<Provider> Providers = providersFor(M, Context);
  SmallVector<GlobalVariable *> State = libraryStateIn(M);
  // While it is visible, new library code shares it instead of bringing a copy.
  for (GlobalVariable *Variable : State)
    Variable->setLinkage(GlobalValue::ExternalLinkage);
  bool Linked = Linker.run(Providers);
  for (GlobalVariable *Variable : State)
    Variable->setLinkage(GlobalValue::InternalLinkage);
  Changed |= prepareForOpenMpOpt(M, Context.options());
  if (Linked) {
    absorbLibraryCode(M, newSymbols(M, Own), Context);
    // Inlining may have ended the need for what that keeps.
    prepareForOpenMpOpt(M, Context.options());
    Changed = true;
  }
  for (const Provider &From : Providers)
    if (From.IsAbsent)
      Changed |= reportAbsent(From, M, Context);
  if (Context.hasParameter("source"))
    return Changed;
  if (Context.options().Link.RequireDefinitions) {
    Changed |= nullifyWeakReferences(M, Context);
    Changed |= adoptExternalCopies(M, Context);
  }
  // After a final link, only the driver's functions are left for this.
  if (Context.options().WritesPtx)
    Changed |= prepareForDeviceLink(M);
  return Changed;
}

} // namespace nvptxopt
