// Compilers assume a C library and a run time of their own, and emit calls to
// both; the GPU has neither. Where such a function's meaning is fixed and the
// module does not define it, this pass replaces the call with an instruction,
// or with a call into runtime/Runtime.c, which link-libraries supplies.
//
//   call i32 @memcmp(ptr addrspace(3) %a, ptr %b, i32 %n)
// becomes
//   call i32 @__nvptx_memcmp(ptr %a.generic, ptr %b, i64 %n.wide)

#include "passes/link/Runtime.h"
#include "passes/link/library/AllocationOperators.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Calls.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {
namespace {

struct Helper;
using Expansion = Value *(IRBuilderBase &, CallInst &, const Helper &);

struct Helper {
  StringLiteral Name;
  /// This is spelled as hasSignature() reads it.
  StringLiteral Signature;
  Expansion *Expand;
  /// The codes 'r' and 'c' of the signature stand for this type.
  Type::TypeID Real = Type::VoidTyID;
};

} // namespace

static Type *realTypeOf(const Helper &Row, LLVMContext &Context) {
  return Type::getPrimitiveType(Context, Row.Real);
}

/// The type that a code of a signature has in the run time.
static Type *runtimeType(IRBuilderBase &Builder, char Code, Type *Real) {
  switch (Code) {
  case 'i':
    return Builder.getInt32Ty();
  case 'z':
    return Builder.getInt64Ty();
  case 'p':
    return Builder.getPtrTy();
  case 'c':
    return StructType::get(Real, Real);
  default:
    return Real;
  }
}

static SmallVector<Value *>
runtimeArguments(IRBuilderBase &Builder, CallInst &Call, const Helper &Row) {
  Type *Real = realTypeOf(Row, Call.getContext());
  SmallVector<Value *> Arguments;
  for (auto [Code, Argument] : zip(Row.Signature.drop_front(), Call.args()))
    Arguments.push_back(coerce(Builder, Argument,
                               runtimeType(Builder, Code, Real),
                               /*IsSigned=*/false));
  return Arguments;
}

static Value *runtime(IRBuilderBase &Builder, CallInst &Call,
                      const Helper &Row) {
  Type *Real = realTypeOf(Row, Call.getContext());
  StringRef Name = Row.Name == "bcmp" ? "memcmp" : Row.Name.ltrim('_');
  return callLibrary(Builder, RuntimePrefix + Name,
                     runtimeType(Builder, Row.Signature.front(), Real),
                     runtimeArguments(Builder, Call, Row));
}

template <Intrinsic::ID Kind>
static Value *transfer(IRBuilderBase &Builder, CallInst &Call, const Helper &) {
  Builder.CreateMemTransferInst(Kind, Call.getArgOperand(0),
                                Call.getParamAlign(0), Call.getArgOperand(1),
                                Call.getParamAlign(1), Call.getArgOperand(2));
  return Call.getArgOperand(0);
}

static Value *fill(IRBuilderBase &Builder, CallInst &Call, const Helper &) {
  Builder.CreateMemSet(
      Call.getArgOperand(0),
      coerce(Builder, Call.getArgOperand(1), Builder.getInt8Ty()),
      Call.getArgOperand(2), Call.getParamAlign(0));
  return Call.getArgOperand(0);
}

static Value *magnitude(IRBuilderBase &Builder, CallInst &Call,
                        const Helper &) {
  return Builder.CreateBinaryIntrinsic(Intrinsic::abs, Call.getArgOperand(0),
                                       Builder.getFalse());
}

static Value *trap(IRBuilderBase &Builder, CallInst &, const Helper &) {
  return Builder.CreateIntrinsic(Intrinsic::trap, {});
}

/// The driver's function also takes the size of a character.
static Value *failAssertion(IRBuilderBase &Builder, CallInst &Call,
                            const Helper &Row) {
  SmallVector<Value *> Arguments = runtimeArguments(Builder, Call, Row);
  Arguments.push_back(
      ConstantInt::get(Builder.getIntPtrTy(Call.getDataLayout()), 1));
  return callLibrary(Builder, "__assertfail", Builder.getVoidTy(), Arguments);
}

template <Instruction::BinaryOps Opcode>
static Value *binary(IRBuilderBase &Builder, CallInst &Call, const Helper &) {
  Value *Left = Call.getArgOperand(0);
  return Builder.CreateBinOp(
      Opcode, Left, coerce(Builder, Call.getArgOperand(1), Left->getType()));
}

template <Instruction::CastOps Opcode>
static Value *convert(IRBuilderBase &Builder, CallInst &Call, const Helper &) {
  return Builder.CreateFreeze(
      Builder.CreateCast(Opcode, Call.getArgOperand(0), Call.getType()));
}

static constexpr Helper Helpers[] = {
    {"memcmp", "ippz", runtime},
    {"bcmp", "ippz", runtime},
    {"memchr", "ppiz", runtime},
    {"strlen", "zp", runtime},
    {"strnlen", "zpz", runtime},
    {"strcmp", "ipp", runtime},
    {"strncmp", "ippz", runtime},
    {"strchr", "ppi", runtime},
    {"strrchr", "ppi", runtime},
    {"strstr", "ppp", runtime},
    {"strcpy", "ppp", runtime},
    {"strncpy", "pppz", runtime},
    {"strcat", "ppp", runtime},
    {"strncat", "pppz", runtime},
    {"memcpy", "pppz", transfer<Intrinsic::memcpy>},
    {"memmove", "pppz", transfer<Intrinsic::memmove>},
    {"memset", "ppiz", fill},
    {"abs", "ii", magnitude},
    {"labs", "ii", magnitude},
    {"llabs", "ii", magnitude},
    {"abort", "v", trap},
    {"__cxa_pure_virtual", "v", trap},
    {"__cxa_deleted_virtual", "v", trap},
    {"__assert_fail", "vppip", failAssertion},
    {"__mulsc3", "crrrr", runtime, Type::FloatTyID},
    {"__divsc3", "crrrr", runtime, Type::FloatTyID},
    {"__muldc3", "crrrr", runtime, Type::DoubleTyID},
    {"__divdc3", "crrrr", runtime, Type::DoubleTyID},
    {"__multi3", "iii", binary<Instruction::Mul>},
    {"__divti3", "iii", binary<Instruction::SDiv>},
    {"__udivti3", "iii", binary<Instruction::UDiv>},
    {"__modti3", "iii", binary<Instruction::SRem>},
    {"__umodti3", "iii", binary<Instruction::URem>},
    {"__ashlti3", "iii", binary<Instruction::Shl>},
    {"__ashrti3", "iii", binary<Instruction::AShr>},
    {"__lshrti3", "iii", binary<Instruction::LShr>},
    {"__floattisf", "ri", convert<Instruction::SIToFP>, Type::FloatTyID},
    {"__floattidf", "ri", convert<Instruction::SIToFP>, Type::DoubleTyID},
    {"__floatuntisf", "ri", convert<Instruction::UIToFP>, Type::FloatTyID},
    {"__floatuntidf", "ri", convert<Instruction::UIToFP>, Type::DoubleTyID},
    {"__fixsfti", "ir", convert<Instruction::FPToSI>, Type::FloatTyID},
    {"__fixdfti", "ir", convert<Instruction::FPToSI>, Type::DoubleTyID},
    {"__fixunssfti", "ir", convert<Instruction::FPToUI>, Type::FloatTyID},
    {"__fixunsdfti", "ir", convert<Instruction::FPToUI>, Type::DoubleTyID},
};

static bool lowerHelper(Function &Callee, const Helper &Row,
                        PassContext &Context) {
  Type *Real = realTypeOf(Row, Callee.getContext());
  return replaceCalls(
      Callee,
      [&](const CallBase &Call) {
        return hasSignature(*Call.getFunctionType(), Row.Signature, Real);
      },
      [&](IRBuilderBase &Builder, CallInst &Call) {
        Context.remark(Call, "supplied " + Row.Name);
        return Row.Expand(Builder, Call, Row);
      });
}

bool lowerRuntimeCalls(Module &M, PassContext &Context) {
  bool Changed = defineAllocationOperators(M, Context.options().Link);
  for (const Helper &Row : Helpers)
    if (Function *Callee = M.getFunction(Row.Name);
        Callee && isMissing(*Callee))
      Changed |= lowerHelper(*Callee, Row, Context);
  return Changed;
}

} // namespace nvptxopt
