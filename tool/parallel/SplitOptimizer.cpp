#include "tool/parallel/SplitOptimizer.h"
#include "tool/parallel/Joiner.h"
#include "tool/parallel/Pieces.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace nvptxopt {

constexpr uint64_t DefaultPieceCost = 1'000;

/// Named metadata stays in the first piece, and so must what it refers to.
static DenseSet<const Value *> annotatedSymbols(const Module &M) {
  DenseSet<const Value *> Symbols;
  for (const NamedMDNode &List : M.named_metadata())
    for (const MDNode *Entry : List.operands())
      for (const MDOperand &Operand : Entry->operands())
        if (const auto *Named =
                dyn_cast_if_present<ConstantAsMetadata>(Operand))
          Symbols.insert(Named->getValue()->stripPointerCasts());
  return Symbols;
}

static Sharing sharingOf(const GlobalValue &Symbol) {
  if (Symbol.hasLocalLinkage())
    return mayDuplicate(Symbol) ? Sharing::Copied : Sharing::Exclusive;
  if (Symbol.isDiscardableIfUnused())
    return Sharing::Copied;
  // Other pieces see a definition only if they could inline or fold it.
  if (const auto *F = dyn_cast<Function>(&Symbol))
    return F->isInterposable() || F->getCallingConv() == CallingConv::PTX_Kernel
               ? Sharing::Declared
           : F->hasFnAttribute(Attribute::NoInline) ? Sharing::Exclusive
                                                    : Sharing::Copied;
  const auto &Variable = cast<GlobalVariable>(Symbol);
  return Variable.isConstant() && Variable.hasDefinitiveInitializer()
             ? Sharing::Copied
             : Sharing::Declared;
}

static std::vector<Piece> splitForOptimizer(const SplitOptions &Options,
                                            Module &M) {
  // OpenMP's optimiser reasons about the whole program.
  if (hasDwarfSections(M) || M.getModuleFlag("openmp"))
    return {};
  DenseSet<const Value *> Annotated = annotatedSymbols(M);
  // A declaration cannot be pinned, and would lose its annotation.
  if (any_of(M.globals(), [&](const GlobalVariable &Variable) {
        return Variable.isDeclaration() && Annotated.contains(&Variable);
      }))
    return {};
  auto Place = [&](const GlobalValue &Symbol) -> Placement {
    if (Annotated.contains(&Symbol))
      return {Sharing::Exclusive, /*IsRoot=*/true, /*IsPinned=*/true};
    return {sharingOf(Symbol), !Symbol.isDiscardableIfUnused(),
            Symbol.hasAppendingLinkage()};
  };
  unsigned Cost = Options.PieceCost;
  return partition(
      M, {Place, /*CountInlining=*/true, Cost ? Cost : DefaultPieceCost});
}

/// A copy of another piece's definition may be read, but not changed or kept.
static void markBorrowed(Module &M, const Piece &Own) {
  for (GlobalObject &Symbol : M.global_objects())
    if (!Symbol.isDeclaration() && !Symbol.isDiscardableIfUnused() &&
        !Own.Owned.contains(Symbol.getName())) {
      Symbol.setLinkage(GlobalValue::AvailableExternallyLinkage);
      Symbol.setComdat(nullptr);
    }
}

static void restoreOrder(Module &M, ArrayRef<std::string> Names) {
  for (const std::string &Name : Names)
    if (Function *F = M.getFunction(Name))
      M.getFunctionList().splice(M.end(), M.getFunctionList(), F);
}

void optimizeInPieces(const SplitOptions &Options, Module &M,
                      function_ref<void(Module &)> Optimize) {
  std::vector<Piece> Pieces = splitForOptimizer(Options, M);
  if (Pieces.empty())
    return Optimize(M);

  std::vector<std::string> Order;
  for (const Function &F : M)
    Order.push_back(F.getName().str());
  std::vector<SmallVector<char, 0>> Results(Pieces.size());
  forEachPiece(Options, M, Pieces, [&](size_t Index, Module &Part) {
    markBorrowed(Part, Pieces[Index]);
    Optimize(Part);
    if (Index != 0)
      Results[Index] = toBitcode(Part);
  });

  TimeTraceScope Trace("JoinPieces");
  Joiner Whole(M);
  for (const auto &Bitcode : drop_begin(Results))
    Whole.add(lazilyFromBitcode(Bitcode, M.getContext()));
  restoreOrder(M, Order);
}

} // namespace nvptxopt
