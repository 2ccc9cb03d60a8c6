#include "passes/workarounds/InitializerImage.h"
#include "passes/support/PassContext.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalAlias.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace nvptxopt {
namespace {

/// What the loader can work out: a number, or a symbol's address plus a number.
struct Scalar {
  /// As wide as the value's type.
  APInt Number;
  GlobalValue *Symbol = nullptr;
  /// The address space in which the symbol's address is taken.
  unsigned Space = 0;
};

/// Bytes, with the addresses that overlay some of them in ascending order.
class Image {
public:
  Image(Type *Ty, const DataLayout &Layout)
      : Layout(Layout), Bytes(Layout.getTypeAllocSize(Ty)) {}

  Error write(Constant &Value, uint64_t Offset);
  Constant *toConstant(LLVMContext &Context) const;

private:
  Error writeScalar(Constant &Value, uint64_t Offset, uint64_t FirstBit);

  const DataLayout &Layout;
  std::vector<uint8_t> Bytes;
  SmallVector<std::pair<uint64_t, Constant *>> Addresses;
};

} // namespace

static Error unsupported(const Twine &What) {
  return createStringError("holds " + What);
}

static Error truncated(const GlobalValue &Symbol, unsigned Bits) {
  return unsupported("the address of " + describe(Symbol) + " cut to " +
                     Twine(Bits) + " bits");
}

static Expected<Scalar> resize(Scalar Value, unsigned Bits,
                               const DataLayout &Layout) {
  if (Value.Symbol && Bits < Layout.getPointerSizeInBits())
    return truncated(*Value.Symbol, Bits);
  // An offset may be negative, though the address as a whole is not.
  Value.Number = Value.Symbol ? Value.Number.sextOrTrunc(Bits)
                              : Value.Number.zextOrTrunc(Bits);
  return Value;
}

static bool isWindow(unsigned Space) {
  return Space != ADDRESS_SPACE_GENERIC && Space != ADDRESS_SPACE_GLOBAL &&
         Space != ADDRESS_SPACE_CONST;
}

static bool canAddress(const GlobalValue &Symbol, unsigned Space) {
  unsigned Home = Symbol.getAddressSpace();
  // The back end moves generic variables to global memory.
  return Space == ADDRESS_SPACE_GENERIC || Space == Home ||
         (Space == ADDRESS_SPACE_GLOBAL && Home == ADDRESS_SPACE_GENERIC);
}

static Expected<Scalar> convertSpace(Scalar Value, AddrSpaceCastOperator &Cast,
                                     const DataLayout &Layout) {
  unsigned From = Cast.getSrcAddressSpace(), To = Cast.getDestAddressSpace();
  auto IsFlat = [](unsigned Space) { return Space <= ADDRESS_SPACE_GLOBAL; };
  bool IsKnown = Value.Symbol
                     ? Value.Space == From && canAddress(*Value.Symbol, To)
                     : (Value.Number.isZero() && !isWindow(To)) ||
                           (IsFlat(From) && IsFlat(To));
  if (!IsKnown)
    return unsupported("a cast from address space " + Twine(From) + " to " +
                       Twine(To));
  Value.Space = To;
  return resize(Value, Layout.getPointerSizeInBits(To), Layout);
}

static Expected<Scalar> combine(unsigned Opcode, const Scalar &Left,
                                const Scalar &Right) {
  if (Opcode == Instruction::Add && !(Left.Symbol && Right.Symbol)) {
    const Scalar &Base = Left.Symbol ? Left : Right;
    return Scalar{Left.Number + Right.Number, Base.Symbol, Base.Space};
  }
  if (Opcode == Instruction::Sub && !Right.Symbol)
    return Scalar{Left.Number - Right.Number, Left.Symbol, Left.Space};
  if (Opcode == Instruction::Sub && Left.Symbol == Right.Symbol &&
      Left.Space == Right.Space)
    return Scalar{Left.Number - Right.Number};
  if (Opcode == Instruction::Xor && !Left.Symbol && !Right.Symbol)
    return Scalar{Left.Number ^ Right.Number};
  return unsupported(Twine("the result of '") +
                     Instruction::getOpcodeName(Opcode) +
                     "' on the address of " +
                     describe(Right.Symbol ? *Right.Symbol : *Left.Symbol));
}

static Expected<Scalar> evaluate(Constant &Value, const DataLayout &Layout);

static Expected<Scalar> evaluateExpression(ConstantExpr &Expression,
                                           const DataLayout &Layout) {
  Expected<Scalar> First = evaluate(*Expression.getOperand(0), Layout);
  if (!First)
    return First;
  if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(&Expression))
    return convertSpace(*First, *Cast, Layout);
  if (Expression.isCast())
    return resize(*First, Layout.getTypeSizeInBits(Expression.getType()),
                  Layout);
  if (auto *Step = dyn_cast<GEPOperator>(&Expression)) {
    APInt Offset(Layout.getIndexTypeSizeInBits(Step->getType()), 0);
    if (!Step->accumulateConstantOffset(Layout, Offset))
      return unsupported("an address that is used as an index");
    First->Number += Offset.sextOrTrunc(First->Number.getBitWidth());
    return First;
  }
  Expected<Scalar> Second = evaluate(*Expression.getOperand(1), Layout);
  if (!Second)
    return Second;
  return combine(Expression.getOpcode(), *First, *Second);
}

static Expected<Scalar> evaluate(Constant &Value, const DataLayout &Layout) {
  Type *Ty = Value.getType();
  if (Ty->isVectorTy())
    return unsupported("a vector that is computed from addresses");
  APInt Zero(Layout.getTypeSizeInBits(Ty), 0);
  if (Value.isNullValue() || isa<UndefValue>(Value))
    return Scalar{Zero};
  if (auto *Integer = dyn_cast<ConstantInt>(&Value))
    return Scalar{Integer->getValue()};
  if (auto *Real = dyn_cast<ConstantFP>(&Value))
    return Scalar{Real->getValueAPF().bitcastToAPInt()};
  if (auto *Symbol = dyn_cast<GlobalObject>(&Value))
    return Scalar{Zero, Symbol, Symbol->getAddressSpace()};
  // ptxas does not take an alias in an initial value.
  if (isa<GlobalAlias, NoCFIValue, DSOLocalEquivalent>(Value))
    return evaluate(*cast<Constant>(Value.getOperand(0)), Layout);
  if (auto *Expression = dyn_cast<ConstantExpr>(&Value))
    return evaluateExpression(*Expression, Layout);
  return unsupported(describe(Value));
}

/// The printer gives every address the width of a generic one.
static Expected<Constant *> spellAddress(const Scalar &Value,
                                         const DataLayout &Layout) {
  unsigned Bits = Layout.getPointerSizeInBits();
  if (unsigned Own = Layout.getPointerSizeInBits(Value.Space); Own != Bits)
    return truncated(*Value.Symbol, Own);
  if (!Value.Number.isSignedIntN(Bits))
    return unsupported("an offset that is wider than an address");
  if (Value.Symbol->getValueType()->isFunctionTy()) {
    if (!Value.Number.isZero())
      return unsupported("an offset from function " + describe(*Value.Symbol));
    return Value.Symbol;
  }
  LLVMContext &Context = Value.Symbol->getContext();
  return ConstantExpr::getGetElementPtr(
      Type::getInt8Ty(Context),
      ConstantExpr::getPointerBitCastOrAddrSpaceCast(
          Value.Symbol, PointerType::get(Context, Value.Space)),
      ConstantInt::get(Context, Value.Number.sextOrTrunc(Bits)));
}

Error Image::writeScalar(Constant &Value, uint64_t Offset, uint64_t FirstBit) {
  Expected<Scalar> Result = evaluate(Value, Layout);
  if (!Result)
    return Result.takeError();
  Offset += FirstBit / 8;
  unsigned Shift = FirstBit % 8;
  if (Result->Symbol) {
    if (Shift != 0)
      return unsupported("an address that starts inside a byte");
    Expected<Constant *> Address = spellAddress(*Result, Layout);
    if (!Address)
      return Address.takeError();
    Addresses.emplace_back(Offset, *Address);
    return Error::success();
  }
  unsigned Width = alignTo(Result->Number.getBitWidth() + Shift, 8);
  APInt Bits = Result->Number.zext(Width) << Shift;
  for (unsigned Bit = 0; Bit < Width; Bit += 8)
    Bytes[Offset + Bit / 8] |= Bits.extractBitsAsZExtValue(8, Bit);
  return Error::success();
}

Error Image::write(Constant &Value, uint64_t Offset) {
  if (Value.isNullValue() || isa<UndefValue>(Value))
    return Error::success();
  // A bitcast keeps the bytes, whatever becomes of the lanes.
  if (isa<BitCastOperator>(Value))
    return write(*cast<Constant>(Value.getOperand(0)), Offset);
  Type *Ty = Value.getType();
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
    // Lanes follow each other bit by bit, with no padding.
    uint64_t Bits = Layout.getTypeSizeInBits(Vector->getElementType());
    for (unsigned I = 0; I < Vector->getNumElements(); ++I) {
      Constant *Lane = Value.getAggregateElement(I);
      if (Error Failure = writeScalar(Lane ? *Lane : Value, Offset, I * Bits))
        return Failure;
    }
    return Error::success();
  }
  if (!Ty->isAggregateType())
    return writeScalar(Value, Offset, 0);
  auto *Struct = dyn_cast<StructType>(Ty);
  for (unsigned I = 0; Constant *Part = Value.getAggregateElement(I); ++I) {
    uint64_t Start = Struct
                         ? Layout.getStructLayout(Struct)->getElementOffset(I)
                         : Layout.getTypeAllocSize(Part->getType()) * I;
    if (Error Failure = write(*Part, Offset + Start))
      return Failure;
  }
  return Error::success();
}

Constant *Image::toConstant(LLVMContext &Context) const {
  if (Addresses.empty())
    return ConstantDataArray::get(Context, Bytes);
  SmallVector<Constant *> Fields;
  uint64_t Done = 0;
  auto AddBytesUpTo = [&](uint64_t End) {
    if (End > Done)
      Fields.push_back(ConstantDataArray::get(
          Context, ArrayRef(Bytes).slice(Done, End - Done)));
  };
  for (auto [Offset, Address] : Addresses) {
    AddBytesUpTo(Offset);
    Fields.push_back(Address);
    Done = Offset + Layout.getPointerSize();
  }
  AddBytesUpTo(Bytes.size());
  return ConstantStruct::getAnon(Fields, /*Packed=*/true);
}

/// One offset and casts to generic come out right, under one ptrtoint.
static bool hasPrintableShape(const Constant *Value) {
  if (isa<PtrToIntOperator>(Value))
    Value = cast<Constant>(Value->getOperand(0));
  bool HasOffset = false;
  while (isa<GEPOperator, AddrSpaceCastOperator>(Value)) {
    if (isa<GEPOperator>(Value) && std::exchange(HasOffset, true))
      return false;
    const auto *Operand = cast<Constant>(Value->getOperand(0));
    if (isa<AddrSpaceCastOperator>(Value) &&
        Value->getType()->getPointerAddressSpace() != ADDRESS_SPACE_GENERIC)
      return isa<GlobalVariable>(Operand);
    Value = Operand;
  }
  return isa<GlobalObject>(Value);
}

bool isPrintableAddress(Constant &Value, const DataLayout &Layout) {
  if (!hasPrintableShape(&Value) || Layout.getTypeSizeInBits(Value.getType()) !=
                                        Layout.getPointerSizeInBits())
    return false;
  std::optional<Scalar> Address = expectedToOptional(evaluate(Value, Layout));
  return Address && expectedToOptional(spellAddress(*Address, Layout));
}

Expected<Constant *> memoryImageOf(Constant &Value, const DataLayout &Layout) {
  Image Memory(Value.getType(), Layout);
  if (Error Failure = Memory.write(Value, 0))
    return Failure;
  return Memory.toConstant(Value.getContext());
}

} // namespace nvptxopt
