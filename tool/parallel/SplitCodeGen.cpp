#include "tool/parallel/SplitCodeGen.h"
#include "tool/parallel/Pieces.h"
#include "tool/ptx/MergePtx.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

constexpr uint64_t DefaultPieceCost = 2'000;

static Placement placeForCodeGen(const GlobalValue &Symbol) {
  // A call's parameters are aligned to suit the callee's definition, and a
  // local shared variable is printed inside the function that uses it. Other
  // variables print the same in each piece, so the merge can drop repeats.
  bool IsExclusive =
      isa<Function>(Symbol) ||
      (Symbol.hasLocalLinkage() &&
       Symbol.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED);
  // llvm.used and its kin print nothing, and would tie their members together.
  return {IsExclusive ? Sharing::Exclusive : Sharing::Copied,
          /*IsRoot=*/!Symbol.hasAppendingLinkage()};
}

static std::vector<Piece> splitForCodeGen(const SplitOptions &Options,
                                          Module &M) {
  // The back end makes kernels and variables of its own for constructors.
  if (hasDwarfSections(M) || M.getNamedGlobal("llvm.global_ctors") ||
      M.getNamedGlobal("llvm.global_dtors"))
    return {};
  unsigned Cost = Options.PieceCost;
  return partition(M, {placeForCodeGen, /*CountInlining=*/false,
                       Cost ? Cost : DefaultPieceCost});
}

std::string generateInPieces(const SplitOptions &Options, Module &M,
                             function_ref<std::string(Module &)> Generate) {
  std::vector<Piece> Pieces = splitForCodeGen(Options, M);
  if (Pieces.empty())
    return Generate(M);
  std::vector<std::string> Texts(Pieces.size());
  SmallVector<char, 0> Bitcode =
      forEachPiece(Options, M, Pieces, [&](size_t Index, Module &Part) {
        Texts[Index] = Generate(Part);
      });
  if (std::optional<std::string> Merged = mergePtx(Texts))
    return std::move(*Merged);
  std::unique_ptr<Module> Whole = lazilyFromBitcode(Bitcode, M.getContext());
  cantFail(Whole->materializeAll());
  return Generate(*Whole);
}

} // namespace nvptxopt
