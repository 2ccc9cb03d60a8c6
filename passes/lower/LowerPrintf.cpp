// The driver offers no printf, only vprintf, which takes the arguments in a
// buffer, each at its natural alignment and promoted as C promotes them.
//
//   call i32 (ptr, ...) @printf(ptr @format, i32 %n, double %x)
// becomes
//   %buffer = alloca { i32, double }      ; filled with %n and %x
//   call i32 @vprintf(ptr @format, ptr %buffer)
//
// OpenCL's vector conversions, such as %v4hlf, are spelled out lane by lane.

#include "passes/nvvm/AddressSpaces.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Calls.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {
namespace {

/// One % directive of a format.
struct Conversion {
  /// This reaches from the % to the precision, as in "%-8.3".
  StringRef Layout;
  /// This is 4 for OpenCL's v4, and 0 for a scalar.
  unsigned Lanes = 0;
  StringRef Length;
  StringRef Letter;
};

} // namespace

/// The driver ignores any further values, and prints their directives as text.
constexpr unsigned MaxValues = 32;

static Conversion consumeConversion(StringRef &Format) {
  auto Consume = [&](size_t Size) {
    StringRef Front = Format.take_front(Size);
    Format = Format.substr(Size);
    return Front;
  };
  Conversion Parsed;
  Parsed.Layout = Consume(Format.find_first_not_of("-+ #.*0123456789", 1));
  if (Format.consume_front("v"))
    to_integer(Consume(Format.find_if_not(isDigit)), Parsed.Lanes, 10);
  Parsed.Length = Consume(Format.find_first_not_of("hlLjzt"));
  Parsed.Letter = Consume(1);
  return Parsed;
}

/// The driver reads strings on the host, from global memory.
static Value *createString(IRBuilderBase &Builder, StringRef Text) {
  return Builder.CreateGlobalString(Text, "printf_text",
                                    NVPTXAS::ADDRESS_SPACE_GLOBAL);
}

static bool isLiteral(const Value *V) {
  StringRef Text;
  return isa<Constant>(V) && getConstantStringInfo(V, Text);
}

/// Moves a literal, or a choice between literals, to global memory: not every
/// module may take the generic address of a constant.
static Value *outOfConstantSpace(IRBuilderBase &Builder, Value *V) {
  if (StringRef Text; getConstantStringInfo(V, Text))
    return createString(Builder, Text);
  if (auto *Choice = dyn_cast<SelectInst>(V);
      Choice && all_of(drop_begin(Choice->operand_values()), isLiteral)) {
    Value *IfTrue = outOfConstantSpace(Builder, Choice->getTrueValue());
    return Builder.CreateSelect(
        Choice->getCondition(), IfTrue,
        outOfConstantSpace(Builder, Choice->getFalseValue()));
  }
  return V;
}

/// C's default argument promotions, and generic pointers.
static Value *promote(IRBuilderBase &Builder, Value *V, bool IsSigned) {
  Type *T = V->getType();
  if (T->isPointerTy()) {
    if (isInConstantSpace(*V))
      V = outOfConstantSpace(Builder, V);
    return coerce(Builder, V, Builder.getPtrTy());
  }
  if (T->isFloatTy() || T->is16bitFPTy())
    return Builder.CreateFPExt(V, Builder.getDoubleTy());
  if (T->isIntegerTy() && T->getIntegerBitWidth() < 32)
    return coerce(Builder, V, Builder.getInt32Ty(),
                  IsSigned && !T->isIntegerTy(1));
  return V;
}

static void appendLanes(IRBuilderBase &Builder, const Conversion &Directive,
                        Value *Vector, std::string &Format,
                        SmallVectorImpl<Value *> &Arguments) {
  bool IsLong = Vector->getType()->getScalarType()->isIntegerTy(64);
  bool IsSigned = Directive.Letter == "d" || Directive.Letter == "i";
  for (unsigned Lane : seq(Directive.Lanes)) {
    Format += (Twine(Lane ? "," : "") + Directive.Layout +
               (IsLong ? "ll" : "") + Directive.Letter)
                  .str();
    Arguments.push_back(
        promote(Builder, Builder.CreateExtractElement(Vector, Lane), IsSigned));
  }
}

/// Returns the format without vector conversions, and splits their arguments.
static std::string expandVectors(IRBuilderBase &Builder, StringRef Format,
                                 SmallVectorImpl<Value *> &Arguments) {
  SmallVector<Value *> Given;
  Given.swap(Arguments);
  ArrayRef<Value *> Pending = Given;
  auto Pass = [&](size_t Count) {
    append_range(Arguments, Pending.take_front(Count));
    Pending = Pending.drop_front(std::min(Count, Pending.size()));
  };
  std::string Expanded;
  for (size_t Start = 0; (Start = Format.find('%')) != StringRef::npos;) {
    Expanded += Format.take_front(Start);
    StringRef Before = Format = Format.drop_front(Start);
    Conversion Directive = consumeConversion(Format);
    auto *Vector = Pending.empty()
                       ? nullptr
                       : dyn_cast<FixedVectorType>(Pending.front()->getType());
    if (Vector && Directive.Lanes &&
        Directive.Lanes <= Vector->getNumElements()) {
      appendLanes(Builder, Directive, Pending.consume_front(), Expanded,
                  Arguments);
    } else {
      Expanded += Before.drop_back(Format.size());
      Pass(Directive.Layout.count('*') + (Directive.Letter != "%"));
    }
  }
  Pass(Pending.size());
  return Expanded + Format.str();
}

static Value *callVprintf(IRBuilderBase &Builder, Value *Format,
                          ArrayRef<Value *> Arguments) {
  Value *Buffer = ConstantPointerNull::get(Builder.getPtrTy());
  if (!Arguments.empty()) {
    auto *Layout = StructType::get(
        Builder.getContext(),
        map_to_vector(Arguments, [](Value *V) { return V->getType(); }));
    Buffer = createStackSlot(Builder, Layout);
    for (auto [Index, Argument] : enumerate(Arguments))
      Builder.CreateStore(Argument,
                          Builder.CreateStructGEP(Layout, Buffer, Index));
  }
  return callLibrary(Builder, "vprintf", Builder.getInt32Ty(),
                     {promote(Builder, Format, false), Buffer});
}

static Value *buildPrintf(IRBuilderBase &Builder, CallInst &Call,
                          const PassContext &Context) {
  SmallVector<Value *> Arguments;
  for (unsigned Index : seq(1U, Call.arg_size()))
    Arguments.push_back(promote(Builder, Call.getArgOperand(Index),
                                !Call.paramHasAttr(Index, Attribute::ZExt)));
  Value *Format = Call.getArgOperand(0);
  bool IsOpenCl = isInConstantSpace(*Format);
  if (any_of(Arguments, [](Value *V) { return V->getType()->isVectorTy(); })) {
    if (StringRef Text; getConstantStringInfo(Format, Text))
      Format = createString(Builder, expandVectors(Builder, Text, Arguments));
    else
      Context.error(Call, "printf of a vector needs a format that is known at "
                          "compile time; pass a string literal");
  }
  if (Arguments.size() > MaxValues)
    Context.error(Call, "printf is given " + Twine(Arguments.size()) +
                            " values, counting each lane of a vector, but the "
                            "driver prints at most " +
                            Twine(MaxValues) + "; split it into several calls");
  Value *Status = callVprintf(Builder, Format, Arguments);
  // OpenCL wants 0 or -1, where vprintf gives a count or a negative code.
  return IsOpenCl && !Call.use_empty() ? Builder.CreateAShr(Status, 31)
                                       : Status;
}

/// Prints the call's only argument.
static Value *printWith(IRBuilderBase &Builder, CallInst &Call,
                        StringRef Format) {
  return callVprintf(Builder, createString(Builder, Format),
                     promote(Builder, Call.getArgOperand(0), false));
}

static Value *buildPuts(IRBuilderBase &Builder, CallInst &Call) {
  return printWith(Builder, Call, "%s\n");
}

static Value *buildPutchar(IRBuilderBase &Builder, CallInst &Call) {
  printWith(Builder, Call, "%c");
  return Builder.CreateAnd(
      coerce(Builder, Call.getArgOperand(0), Builder.getInt32Ty()), 0xff);
}

static bool isPrintfCall(const CallBase &Call) {
  return (Call.getType()->isIntegerTy() || Call.getType()->isVoidTy()) &&
         !Call.arg_empty() && Call.getArgOperand(0)->getType()->isPointerTy() &&
         all_of(Call.args(), [](Value *V) {
           return V->getType()->isSized() && !V->getType()->isScalableTy();
         });
}

bool lowerPrintf(Module &M, PassContext &Context) {
  auto Lower = [&](StringRef Name, StringRef Signature, CallLowering Build) {
    Function *Callee = M.getFunction(Name);
    return Callee && isMissing(*Callee) &&
           replaceCalls(
               *Callee,
               [&](const CallBase &Call) {
                 return Signature.empty()
                            ? isPrintfCall(Call)
                            : hasSignature(*Call.getFunctionType(), Signature);
               },
               [&](IRBuilderBase &Builder, CallInst &Call) {
                 Context.remark(Call, "turned " + Name + " into vprintf");
                 return Build(Builder, Call);
               });
  };
  bool Changed =
      Lower("printf", "", [&](IRBuilderBase &Builder, CallInst &Call) {
        return buildPrintf(Builder, Call, Context);
      });
  Changed |= Lower("puts", "ip", buildPuts);
  Changed |= Lower("putchar", "ii", buildPutchar);
  return Changed;
}

} // namespace nvptxopt
