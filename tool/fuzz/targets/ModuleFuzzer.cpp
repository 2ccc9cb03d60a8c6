// Mutates real modules with LLVM's FuzzMutate. The results are valid IR, but
// need be neither defined nor legal on a GPU.

#include "passes/link/program/LoadProgram.h"
#include "tool/fuzz/targets/Abort.h"

#include "llvm/FuzzMutate/IRMutator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace nvptxopt;
using namespace nvptxopt::fuzz;

namespace {
/// In an unreachable block, an instruction may depend on itself. LLVM 22's
/// shuffle never puts it back, which leaks it and crashes the verifier.
struct ShuffleReachableBlockStrategy : ShuffleBlockStrategy {
  using IRMutationStrategy::mutate;
  void mutate(BasicBlock &Block, RandomIRBuilder &Builder) override {
    if (DominatorTree(*Block.getParent()).isReachableFromEntry(&Block))
      ShuffleBlockStrategy::mutate(Block, Builder);
  }
};
} // namespace

static std::unique_ptr<IRMutator> createMutator() {
  std::vector<TypeGetter> Types = {
      Type::getInt1Ty,  Type::getInt8Ty,  Type::getInt16Ty,
      Type::getInt32Ty, Type::getInt64Ty, Type::getInt128Ty,
      Type::getHalfTy,  Type::getFloatTy, Type::getDoubleTy};
  for (unsigned Space : {0, 1, 3, 4})
    Types.emplace_back(
        [Space](LLVMContext &C) { return PointerType::get(C, Space); });
  Types.emplace_back([](LLVMContext &C) {
    return FixedVectorType::get(Type::getInt32Ty(C), 4);
  });

  std::vector<std::unique_ptr<IRMutationStrategy>> Strategies;
  Strategies.push_back(std::make_unique<InjectorIRStrategy>(
      InjectorIRStrategy::getDefaultOps()));
  Strategies.push_back(std::make_unique<InstDeleterIRStrategy>());
  Strategies.push_back(std::make_unique<InstModificationIRStrategy>());
  Strategies.push_back(std::make_unique<InsertCFGStrategy>());
  Strategies.push_back(std::make_unique<InsertPHIStrategy>());
  Strategies.push_back(std::make_unique<SinkInstructionStrategy>());
  Strategies.push_back(std::make_unique<ShuffleReachableBlockStrategy>());
  return std::make_unique<IRMutator>(std::move(Types), std::move(Strategies));
}

/// Inputs are text, so that findings can be read, and inputs/ is a corpus.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  static std::unique_ptr<IRMutator> Mutator = createMutator();
  std::string Text(Data, Data + Size);
  LLVMContext Context;
  auto M = loadProgram(MemoryBufferRef(Text, "case.ll"), Context, {});
  if (!M) {
    consumeError(M.takeError());
    return Size;
  }
  Mutator->mutateModule(**M, static_cast<int>(Seed), MaxSize);
  if (verifyModule(**M))
    return Size;

  Choices Dice(Seed);
  std::string Flags = Case::fromText(Text).Flags;
  Case Mutant{"", Flags.empty() || Dice.oneIn(4) ? generateFlags(Dice) : Flags};
  raw_string_ostream(Mutant.IR) << **M;
  Text = Mutant.text();
  if (Text.size() > MaxSize)
    return Size;
  copy(Text, Data);
  return Text.size();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  uint64_t Hash = xxh3_64bits(ArrayRef(Data, Size));
  checkOrAbort(Case::fromText(std::string(Data, Data + Size)),
               {.Defined = false,
                .Thorough = Hash % 4 == 0,
                .Assemble = Hash % 32 == 0});
  return 0;
}
