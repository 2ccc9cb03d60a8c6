// Opening libdevice declares its hundreds of functions, which takes as long as
// optimising a small kernel. Each compilation has an LLVMContext of its own, so
// the open library lives in another, and the few functions that a program needs
// cross over as bitcode.

#include "tool/nvvm/LibdeviceIndex.h"
#include "passes/link/reader/Reader.h"
#include "tool/parallel/Pieces.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <atomic>

using namespace llvm;

namespace nvptxopt {

namespace {

struct OpenLibrary {
  Source Content;
  LLVMContext Context;
  /// Bodies are read when they are first needed.
  Input Opened;
  bool IsPlain = false;
};

/// Copies a symbol to another module of its context once something refers to
/// it. llvm::CloneModule would declare all of them.
class SymbolCopier final : ValueMaterializer {
public:
  explicit SymbolCopier(Module &Into) : Into(Into) {}
  Error copyWithAllItUses(GlobalValue &Root);

private:
  Value *materialize(Value *Used) override;
  Error copyDefinition(GlobalObject &Symbol);

  Module &Into;
  ValueToValueMapTy Copies;
  SmallVector<GlobalObject *> Pending;
};

} // namespace

Value *SymbolCopier::materialize(Value *Used) {
  if (auto *F = dyn_cast<Function>(Used)) {
    Function *Copy =
        Function::Create(F->getFunctionType(), F->getLinkage(),
                         F->getAddressSpace(), F->getName(), &Into);
    Copy->copyAttributesFrom(F);
    Pending.push_back(F);
    return Copy;
  }
  auto *Variable = dyn_cast<GlobalVariable>(Used);
  if (!Variable)
    return nullptr;
  auto *Copy = new GlobalVariable(
      Into, Variable->getValueType(), Variable->isConstant(),
      Variable->getLinkage(), nullptr, Variable->getName(), nullptr,
      Variable->getThreadLocalMode(), Variable->getAddressSpace());
  Copy->copyAttributesFrom(Variable);
  Pending.push_back(Variable);
  return Copy;
}

Error SymbolCopier::copyDefinition(GlobalObject &Symbol) {
  if (Error Failure = Symbol.materialize())
    return Failure;
  if (Symbol.isDeclaration())
    return Error::success();
  // Sharing the metadata keeps the context from growing with each excerpt.
  constexpr RemapFlags Flags = RF_NoModuleLevelChanges;
  if (auto *Variable = dyn_cast<GlobalVariable>(&Symbol)) {
    Constant *Initializer =
        MapValue(Variable->getInitializer(), Copies, Flags, nullptr, this);
    cast<GlobalVariable>(Copies[Variable])->setInitializer(Initializer);
    return Error::success();
  }
  auto &F = cast<Function>(Symbol);
  auto &Copy = *cast<Function>(Copies[&F]);
  for (auto [Old, New] : zip(F.args(), Copy.args()))
    Copies[&Old] = &New;
  SmallVector<ReturnInst *> Returns;
  CloneFunctionBodyInto(Copy, F, Copies, Flags, Returns, "", nullptr, nullptr,
                        this);
  return Error::success();
}

Error SymbolCopier::copyWithAllItUses(GlobalValue &Root) {
  MapValue(&Root, Copies, RF_None, nullptr, this);
  while (!Pending.empty())
    if (Error Failure = copyDefinition(*Pending.pop_back_val()))
      return Failure;
  return Error::success();
}

/// Whether the library has only what SymbolCopier knows, as NVIDIA's does.
static bool isPlain(const Module &M) {
  return M.alias_empty() && M.ifunc_empty() && M.getModuleInlineAsm().empty() &&
         M.debug_compile_units().empty() &&
         none_of(M, [](const Function &F) { return F.getNumOperands() != 0; });
}

static Expected<std::string> excerptOf(OpenLibrary &Library,
                                       ArrayRef<std::string> Names) {
  Module &Whole = *Library.Opened.IR;
  if (!Library.IsPlain)
    return Library.Content.Bytes->getBuffer().str();
  Module Excerpt("libdevice", Library.Context);
  Excerpt.setTargetTriple(Whole.getTargetTriple());
  Excerpt.setDataLayout(Whole.getDataLayout());
  SymbolCopier Copier(Excerpt);
  for (const std::string &Name : Names)
    if (GlobalValue *Root = Whole.getNamedValue(Name))
      if (Error Failure = Copier.copyWithAllItUses(*Root))
        return Failure;
  SmallVector<char, 0> Bitcode = toBitcode(Excerpt);
  return std::string(Bitcode.begin(), Bitcode.end());
}

Expected<std::string> excerptOf(StringRef Libdevice,
                                ArrayRef<std::string> Names) {
  // A call takes the library out while it works. So another thread opens its
  // own, and one that a failure may have damaged is never used again.
  static std::atomic<OpenLibrary *> Idle;
  std::unique_ptr<OpenLibrary> Library(Idle.exchange(nullptr));
  if (!Library || Library->Content.Bytes->getBuffer() != Libdevice) {
    Library = std::make_unique<OpenLibrary>();
    Library->Content = {MemoryBuffer::getMemBufferCopy(Libdevice),
                        /*IsBitcode=*/true};
    Library->Context.setDiscardValueNames(true);
    if (Error Failure = openInput(Library->Content, Library->Context, "")
                            .moveInto(Library->Opened))
      return Failure;
    Library->IsPlain = isPlain(*Library->Opened.IR);
  }
  Expected<std::string> Excerpt = excerptOf(*Library, Names);
  if (Excerpt)
    delete Idle.exchange(Library.release());
  return Excerpt;
}

} // namespace nvptxopt
