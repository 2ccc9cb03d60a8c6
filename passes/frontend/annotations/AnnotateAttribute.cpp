// Lets plain C and C++ mark kernels and textures. clang collects each
// __attribute__((annotate("text", numbers...))) in @llvm.global.annotations, as
// {symbol, text, file, line, numbers}. Other tools use the attribute too, so
// unknown texts are left alone.

#include "passes/frontend/annotations/Sources.h"
#include "passes/nvvm/KernelBounds.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

static constexpr StringLiteral Source = "an annotate attribute";

/// The numbers in "key=1,2" or "key(1,2)", or else the attribute's arguments.
static Extents numbersOf(StringRef AfterKey, const Constant *Arguments) {
  if (!AfterKey.empty())
    return parseExtents(AfterKey.trim("=() "), 3);

  const auto *Holder = dyn_cast_or_null<GlobalVariable>(
      Arguments ? Arguments->stripPointerCasts() : nullptr);
  if (!Holder || !Holder->hasInitializer() ||
      !Holder->getValueType()->isStructTy())
    return {};
  Extents Numbers;
  for (unsigned I : seq(Holder->getValueType()->getStructNumElements())) {
    const auto *Number = dyn_cast_or_null<ConstantInt>(
        Holder->getInitializer()->getAggregateElement(I));
    if (!Number || Number->isNegative())
      return {};
    Numbers.push_back(Number->getLimitedValue(UINT_MAX));
  }
  return Numbers;
}

static void annotateFunction(Function &F, StringRef Key, const Extents &Numbers,
                             PassContext &Context) {
  auto HasNumbers = [&](unsigned Most) {
    if (!Numbers.empty() && Numbers.size() <= Most)
      return true;
    Context.error(F, "annotate(\"" + Key + "\") needs " +
                         (Most == 1 ? "a number" : "one to three numbers") +
                         ", as in annotate(\"" + Key + "\", 128)");
    return false;
  };

  if (Key == "kernel")
    return markKernel(F, Source, Context);
  if (Key == "launch_bounds" && HasNumbers(3))
    for (auto [Which, Number] :
         zip(std::array{MaxThreads, MinBlocks, MaxClusterRank}, Numbers))
      setBound(F, Which, Number);

  for (const Bound &Which : AllBounds) {
    if (Key == Which.name() && HasNumbers(Which.Dimensions))
      setBound(F, Which, Numbers);
    if (Which.Dimensions == 3 && isLegacyKey(Key) &&
        Key.drop_back() == Which.LegacyKey && HasNumbers(1)) {
      size_t Axis = Key.back() - 'x';
      Extents Sizes = boundOf(F, Which);
      Sizes.resize(std::max(Sizes.size(), Axis + 1), 1);
      Sizes[Axis] = Numbers[0];
      setBound(F, Which, Sizes);
    }
  }
}

void applyAnnotateAttributes(Module &M, Annotations &Known,
                             PassContext &Context) {
  GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations");
  if (!List || !List->hasInitializer())
    return;
  for (Value *Item : List->getInitializer()->operands()) {
    auto *Entry = dyn_cast<ConstantStruct>(Item);
    StringRef Text;
    if (!Entry || Entry->getNumOperands() < 2 ||
        !Entry->getOperand(1)->getType()->isPointerTy() ||
        !getConstantStringInfo(Entry->getOperand(1)->stripPointerCasts(), Text))
      continue;
    Text.consume_front("nvvm.");
    StringRef Key = Text.take_front(Text.find_first_of("=(")).rtrim();

    Value *Symbol = Entry->getOperand(0)->stripPointerCasts();
    Role R = roleForKey(Text);
    if (auto *F = dyn_cast<Function>(Symbol))
      annotateFunction(
          *F, Key,
          numbersOf(Text.substr(Key.size()), Entry->getAggregateElement(4U)),
          Context);
    else if (isa<GlobalVariable>(Symbol) && R != Role::None &&
             R <= Role::Managed)
      markVariable(*cast<GlobalVariable>(Symbol), R, Known, Source, Context);
  }
}

} // namespace nvptxopt
