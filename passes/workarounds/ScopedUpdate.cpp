#include "passes/workarounds/ScopedUpdate.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/nvvm/GpuTarget.h"
#include "passes/nvvm/Marks.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {
namespace {

struct ScopedForms {
  Intrinsic::ID System = Intrinsic::not_intrinsic;
  Intrinsic::ID Block = Intrinsic::not_intrinsic;
};

} // namespace

#define SCOPED(NAME)                                                           \
  ScopedForms {                                                                \
    Intrinsic::nvvm_atomic_##NAME##_sys, Intrinsic::nvvm_atomic_##NAME##_cta   \
  }

static unsigned widthOf(const AtomicRMWInst &Update) {
  return Update.getDataLayout().getTypeSizeInBits(Update.getType());
}

static ScopedForms intrinsicsFor(const AtomicRMWInst &Update) {
  unsigned Width = widthOf(Update);
  if (Width != 32 && Width != 64)
    return {};
  switch (Update.getOperation()) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
    return SCOPED(add_gen_i);
  case AtomicRMWInst::FAdd:
    return SCOPED(add_gen_f);
  case AtomicRMWInst::And:
    return SCOPED(and_gen_i);
  case AtomicRMWInst::Or:
    return SCOPED(or_gen_i);
  case AtomicRMWInst::Xor:
    return SCOPED(xor_gen_i);
  case AtomicRMWInst::Xchg:
    return SCOPED(exch_gen_i);
  case AtomicRMWInst::Min:
    return SCOPED(min_gen_i);
  case AtomicRMWInst::Max:
    return SCOPED(max_gen_i);
  case AtomicRMWInst::UIncWrap:
    return Width == 32 ? SCOPED(inc_gen_i) : ScopedForms();
  case AtomicRMWInst::UDecWrap:
    return Width == 32 ? SCOPED(dec_gen_i) : ScopedForms();
  default:
    return {};
  }
}

/// Vectors become compare-and-swap loops, which keep their scope, and a
/// misaligned atomic is left for the checks to report.
static bool isAlignedScalar(const AtomicRMWInst &Update) {
  return !Update.getType()->isVectorTy() &&
         Update.getAlign().value() * 8 >= widthOf(Update);
}

static Value *genericAddress(IRBuilderBase &Builder, AtomicRMWInst &Update) {
  return Builder.CreateAddrSpaceCast(Update.getPointerOperand(),
                                     Builder.getPtrTy());
}

static bool replace(AtomicRMWInst &Update, Value *Old) {
  Old->takeName(&Update);
  Update.replaceAllUsesWith(Old);
  Update.eraseFromParent();
  return true;
}

static bool useIntrinsic(AtomicRMWInst &Update, Intrinsic::ID Scoped) {
  IRBuilder<> Builder(&Update);
  Value *Operand = Update.getValOperand();
  if (Update.getOperation() == AtomicRMWInst::Sub)
    Operand = Builder.CreateNeg(Operand);
  if (Update.getOperation() == AtomicRMWInst::Xchg)
    Operand = Builder.CreateBitOrPointerCast(
        Operand, Builder.getIntNTy(widthOf(Update)));
  CallInst *Old = Builder.CreateIntrinsic(
      Operand->getType(), Scoped, {genericAddress(Builder, Update), Operand});
  Old->copyMetadata(Update, LLVMContext::MD_noalias_addrspace);
  if (is_contained({AtomicRMWInst::Min, AtomicRMWInst::Max},
                   Update.getOperation()))
    Old->addFnAttr(Attribute::get(Old->getContext(), mark::SignedAtomic));
  return replace(Update, Builder.CreateBitOrPointerCast(Old, Update.getType()));
}

/// For what PTX has and LLVM's intrinsics lack.
static bool useAssembly(AtomicRMWInst &Update, const Twine &Operation) {
  auto Register = [](unsigned Width) {
    return Width == 16 ? "h" : Width == 32 ? "r" : "l";
  };
  const char *Data = Register(widthOf(Update));
  const char *Address = Register(Update.getDataLayout().getPointerSizeInBits());
  IRBuilder<> Builder(&Update);
  Type *Bits = Builder.getIntNTy(widthOf(Update));
  InlineAsm *Atom = InlineAsm::get(
      FunctionType::get(Bits, {Builder.getPtrTy(), Bits}, /*isVarArg=*/false),
      ("atom.sys." + Operation + " $0, [$1], $2;").str(),
      (Twine("=") + Data + "," + Address + "," + Data + ",~{memory}").str(),
      /*hasSideEffects=*/true);
  CallInst *Old = Builder.CreateCall(
      Atom, {genericAddress(Builder, Update),
             Builder.CreateBitCast(Update.getValOperand(), Bits)});
  Old->setDoesNotThrow();
  return replace(Update, Builder.CreateBitCast(Old, Update.getType()));
}

/// A bitwise operation on a byte or two is one on the word around them.
static bool widenBitwise(AtomicRMWInst &Update, const GpuTarget &Target) {
  IRBuilder<> Builder(&Update);
  Value *Address = Update.getPointerOperand();
  Type *Word = Builder.getInt32Ty();
  Value *Byte = Builder.CreateAnd(Builder.CreatePtrToInt(Address, Word), 3);
  Value *Start = Builder.CreatePtrAdd(Address, Builder.CreateNeg(Byte));
  Value *Shift = Builder.CreateShl(Byte, 3);
  // The other bytes meet ones in an `and`, and zeros otherwise.
  auto InvertForAnd = [&](Value *V) {
    return Update.getOperation() == AtomicRMWInst::And ? Builder.CreateNot(V)
                                                       : V;
  };
  Value *Operand = InvertForAnd(Builder.CreateShl(
      Builder.CreateZExt(InvertForAnd(Update.getValOperand()), Word), Shift));
  AtomicRMWInst *Wide = Builder.CreateAtomicRMW(
      Update.getOperation(), Start, Operand, Align(4), Update.getOrdering());
  Wide->copyMetadata(Update, LLVMContext::MD_noalias_addrspace);
  replace(Update, Builder.CreateTrunc(Builder.CreateLShr(Wide, Shift),
                                      Update.getType()));
  return keepSystemScope(*Wide, Target);
}

static bool keepScopeOfNarrowAdd(AtomicRMWInst &Update,
                                 const GpuTarget &Target) {
  bool IsHalf = Update.getType()->isHalfTy();
  if (Target.sm() < (IsHalf ? 70 : 90))
    return false;
  if (Target.minimumPtx() >= 63)
    return useAssembly(Update, IsHalf ? "add.noftz.f16" : "add.noftz.bf16");
  // The final PTX version would decide between `atom` and a loop. A subtraction
  // is always a loop.
  Update.setOperation(AtomicRMWInst::FSub);
  Update.setOperand(1, IRBuilder<>(&Update).CreateFNeg(Update.getValOperand()));
  return true;
}

bool keepSystemScope(AtomicRMWInst &Update, const GpuTarget &Target) {
  if (!isAlignedScalar(Update))
    return false;
  if (Intrinsic::ID Scoped = intrinsicsFor(Update).System)
    return useIntrinsic(Update, Scoped);
  unsigned Width = widthOf(Update);
  switch (Update.getOperation()) {
  case AtomicRMWInst::UMin:
    return (Width == 32 || Width == 64) &&
           useAssembly(Update, "min.u" + Twine(Width));
  case AtomicRMWInst::UMax:
    return (Width == 32 || Width == 64) &&
           useAssembly(Update, "max.u" + Twine(Width));
  case AtomicRMWInst::And:
  case AtomicRMWInst::Or:
  case AtomicRMWInst::Xor:
    return Width < 32 && widenBitwise(Update, Target);
  case AtomicRMWInst::FAdd:
    return Width == 16 && keepScopeOfNarrowAdd(Update, Target);
  default:
    return false;
  }
}

bool keepBlockScope(AtomicRMWInst &Update) {
  Intrinsic::ID Scoped = intrinsicsFor(Update).Block;
  return Scoped && isAlignedScalar(Update) && useIntrinsic(Update, Scoped);
}

bool mayBeGlobal(const Value &Pointer) {
  return all_of(ArrayRef{&Pointer, getUnderlyingObject(&Pointer)},
                [](const Value *V) {
                  return addressSpaceOf(*V) == NVPTXAS::ADDRESS_SPACE_GENERIC ||
                         addressSpaceOf(*V) == NVPTXAS::ADDRESS_SPACE_GLOBAL;
                });
}

} // namespace nvptxopt
