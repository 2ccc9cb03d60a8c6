// Calls and function definitions that PTX cannot express.

#include "passes/nvvm/Kernels.h"
#include "passes/verify/Checks.h"
#include "passes/verify/Features.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace nvptxopt {

/// The back end splits an aggregate or a vector into this many values.
static uint64_t scalarsIn(Type *Ty, DenseMap<Type *, uint64_t> &Known) {
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return Vector->getNumElements();
  if (!Ty->isAggregateType())
    return 1;
  if (uint64_t Count = Known.lookup(Ty))
    return Count;
  uint64_t Count = 0;
  for (Type *Part : Ty->subtypes())
    Count = SaturatingAdd(Count, scalarsIn(Part, Known));
  if (Ty->isArrayTy())
    Count = SaturatingMultiply(Count, Ty->getArrayNumElements());
  // An empty part takes its time too.
  return Known[Ty] = std::max<uint64_t>(Count, 1);
}

/// The back end's time grows with the square of these sizes, and it crashes on
/// 65,536 values.
static Problem problemWithPassing(Type *Ty, Type *Byval,
                                  const DataLayout &Layout) {
  constexpr uint64_t MostBytes = 64 << 10, MostScalars = 32 << 10;
  const char *Remedy = "; pass a pointer instead";
  if (uint64_t Bytes =
          Byval ? Layout.getTypeAllocSize(Byval).getKnownMinValue() : 0;
      Bytes > MostBytes)
    return "an argument of " + utostr(Bytes) +
           " bytes is passed by value, and the limit is " + utostr(MostBytes) +
           Remedy;
  DenseMap<Type *, uint64_t> Known;
  if (uint64_t Scalars = scalarsIn(Ty, Known); Scalars > MostScalars)
    return "an argument or result is made of " + utostr(Scalars) +
           " values, and the limit is " + utostr(MostScalars) + Remedy;
  return "";
}

static Problem problemWithSizes(const CallBase &Call) {
  const DataLayout &Layout = Call.getDataLayout();
  for (const Use &Operand : Call.args())
    if (Problem Found = problemWithPassing(
            Operand->getType(), Call.getParamByValType(Operand.getOperandNo()),
            Layout);
        !Found.empty())
      return Found;
  return problemWithPassing(Call.getType(), nullptr, Layout);
}

/// A byval parameter costs only its callers, who copy it.
static Problem problemWithSizes(const Function &F) {
  for (Type *Ty : F.getFunctionType()->subtypes())
    if (Problem Found = problemWithPassing(Ty, nullptr, F.getDataLayout());
        !Found.empty())
      return Found;
  return "";
}

Problem problemWithCall(const CallBase &Call) {
  if (Call.isInlineAsm())
    return problemWithAssembly(Call);
  const Function *Callee = Call.getCalledFunction();
  if (Callee && Callee->isIntrinsic())
    return problemWithIntrinsic(Call);

  for (unsigned Index = 0; Index < Call.getNumOperandBundles(); ++Index) {
    OperandBundleUse Bundle = Call.getOperandBundleAt(Index);
    if (Bundle.getTagID() > LLVMContext::OB_LastBundleID ||
        Bundle.getTagID() == LLVMContext::OB_ptrauth ||
        (Bundle.getTagID() == LLVMContext::OB_kcfi && Call.isIndirectCall()))
      return "the back end does not support the operand bundle '" +
             Bundle.getTagName().str() + "'; remove it";
  }
  return problemWithSizes(Call);
}

Problem problemWithDefinition(const Function &F) {
  constexpr uint64_t MostParameterBytes = 32764;
  if (uint64_t Bytes = isKernel(F) ? parameterBytes(F) : 0;
      Bytes > MostParameterBytes)
    return "the parameters take " + utostr(Bytes) +
           " bytes, and a kernel can have " + utostr(MostParameterBytes) +
           "; pass a pointer to global memory instead";
  if (F.hasPrefixData() || F.hasPrologueData())
    return "PTX cannot hold prefix or prologue data; compile without "
           "-fsanitize=function";
  if (F.hasGC() && F.getGC() != "shadow-stack")
    return "the back end does not support the garbage collector '" + F.getGC() +
           "'; remove the gc attribute";
  if (any_of(F, [](const BasicBlock &Block) {
        const BlockAddress *Address = BlockAddress::lookup(&Block);
        return Address && Address->isConstantUsed();
      }))
    return "PTX cannot take the address of a label; use a switch, or run the "
           "lower-computed-goto pass first";
  return problemWithSizes(F);
}

} // namespace nvptxopt
