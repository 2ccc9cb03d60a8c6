#include "passes/optimizer/StreamingAccesses.h"
#include "passes/nvvm/AddressSpaces.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace nvptxopt {

namespace {

/// An access as one, two or four integers in registers.
struct Words {
  unsigned Bits, Count;

  explicit Words(unsigned Total)
      : Bits(std::min(Total, 32U)), Count(Total / Bits) {}
  /// PTX has no 8-bit registers.
  Type *registerType(LLVMContext &Context) const {
    return Type::getIntNTy(Context, std::max(Bits, 16U));
  }
  StringRef constraint() const { return Bits == 32 ? "r" : "h"; }
  Type *memoryType(LLVMContext &Context) const {
    return FixedVectorType::get(Type::getIntNTy(Context, Bits), Count);
  }
  std::string suffix() const {
    return Count == 1 ? formatv(".b{0}", Bits).str()
                      : formatv(".v{0}.b{1}", Count, Bits).str();
  }
  std::string operands(unsigned First) const {
    std::string List = "$" + utostr(First);
    for (unsigned Word = 1; Word < Count; ++Word)
      List += ", $" + utostr(First + Word);
    return Count == 1 ? List : "{" + List + "}";
  }
};

} // namespace

/// The bits of a plain, aligned access that one instruction can make, or else
/// 0.
static unsigned streamableBits(const Instruction &I) {
  if (!isa<LoadInst, StoreInst>(I) ||
      !I.hasMetadata(LLVMContext::MD_nontemporal) || I.isVolatile() ||
      I.isAtomic() ||
      getLoadStoreAddressSpace(&I) != NVPTXAS::ADDRESS_SPACE_GLOBAL ||
      I.getDataLayout().getPointerSizeInBits(NVPTXAS::ADDRESS_SPACE_GLOBAL) !=
          64)
    return 0;
  Type *Accessed = getLoadStoreType(&I);
  uint64_t Bits = Accessed->getPrimitiveSizeInBits().getKnownMinValue();
  bool Fits = isPowerOf2_64(Bits) && Bits <= 128 &&
              Accessed->getScalarSizeInBits() >= 8 &&
              getLoadStoreAlignment(&I) >= Bits / 8;
  return Fits ? Bits : 0;
}

static void streamLoad(LoadInst &Load, Words Shape) {
  IRBuilder<> Builder(&Load);
  Type *Word = Shape.registerType(Load.getContext());
  Type *Result =
      Shape.Count == 1
          ? Word
          : StructType::get(Load.getContext(),
                            SmallVector<Type *, 4>(Shape.Count, Word));
  std::string Constraints;
  for (unsigned Index = 0; Index < Shape.Count; ++Index)
    Constraints += "=" + Shape.constraint().str() + ",";
  Value *Loaded = Builder.CreateCall(
      InlineAsm::get(
          FunctionType::get(Result, Load.getPointerOperandType(), false),
          formatv("ld.global.cs{0} {1}, [${2}];", Shape.suffix(),
                  Shape.operands(0), Shape.Count)
              .str(),
          Constraints + "l,~{memory}", /*hasSideEffects=*/true),
      Load.getPointerOperand());
  Value *Whole = PoisonValue::get(Shape.memoryType(Load.getContext()));
  for (unsigned Index = 0; Index < Shape.Count; ++Index) {
    Value *Part =
        Shape.Count == 1 ? Loaded : Builder.CreateExtractValue(Loaded, Index);
    Whole = Builder.CreateInsertElement(
        Whole, Builder.CreateTrunc(Part, Builder.getIntNTy(Shape.Bits)), Index);
  }
  Load.replaceAllUsesWith(Builder.CreateBitCast(Whole, Load.getType()));
}

static void streamStore(StoreInst &Store, Words Shape) {
  IRBuilder<> Builder(&Store);
  Value *Whole = Builder.CreateBitCast(Store.getValueOperand(),
                                       Shape.memoryType(Store.getContext()));
  SmallVector<Value *> Operands = {Store.getPointerOperand()};
  SmallVector<Type *> Types = {Store.getPointerOperandType()};
  std::string Constraints = "l,";
  for (unsigned Index = 0; Index < Shape.Count; ++Index) {
    Types.push_back(Shape.registerType(Store.getContext()));
    Operands.push_back(Builder.CreateZExt(
        Builder.CreateExtractElement(Whole, Index), Types.back()));
    Constraints += Shape.constraint().str() + ",";
  }
  Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Builder.getVoidTy(), Types, false),
                     formatv("st.global.cs{0} [$0], {1};", Shape.suffix(),
                             Shape.operands(1))
                         .str(),
                     Constraints + "~{memory}", /*hasSideEffects=*/true),
      Operands);
}

bool streamNontemporalAccesses(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    unsigned Bits = streamableBits(I);
    if (!Bits)
      continue;
    if (auto *Load = dyn_cast<LoadInst>(&I))
      streamLoad(*Load, Words(Bits));
    else
      streamStore(cast<StoreInst>(I), Words(Bits));
    I.eraseFromParent();
    Changed = true;
  }
  return Changed;
}

} // namespace nvptxopt
