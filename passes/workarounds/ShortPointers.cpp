// Where local pointers are shorter than generic ones, the back end crashes on
// the address of a device function's byval parameter, unless it happens to fold
// away. So the parameter is passed as an aggregate value, which is declared
// alike in PTX, and the callee stores it in a stack slot.
//
// A copy from the byval parameter would not do: it needs that address too, and
// the memory passes would forward reads of the copy to it.

#include "passes/nvvm/Kernels.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Byval.h"
#include "passes/utils/Interfaces.h"
#include "passes/utils/Signature.h"
#include "passes/utils/Words.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

static bool hasShortLocalPointers(const DataLayout &Layout) {
  return Layout.getPointerSize(NVPTXAS::ADDRESS_SPACE_LOCAL) <
         Layout.getPointerSize(NVPTXAS::ADDRESS_SPACE_GENERIC);
}

static Signature withValues(const FunctionType &Present,
                            function_ref<Type *(unsigned)> ByvalTypeAt,
                            const DataLayout &Layout) {
  Signature New(Present);
  for (auto [Index, Param] : enumerate(New.Params))
    if (Type *Ty = ByvalTypeAt(Index); hasWords(Ty))
      Param = Ty->isAggregateType() && isDense(Ty, Layout)
                  ? Ty
                  : wordsFor(Ty, Layout);
  return New;
}

/// The pointer's attributes say nothing of the value; `noundef` would be wrong.
static AttributeList describeValue(AttributeList Attributes, unsigned Index,
                                   Type *Ty, Align Declared,
                                   const DataLayout &Layout) {
  LLVMContext &Types = Ty->getContext();
  Attributes = Attributes.removeParamAttributes(Types, Index);
  if (Declared == Layout.getABITypeAlign(Ty))
    return Attributes;
  return Attributes.addParamAttribute(
      Types, Index, Attribute::getWithStackAlignment(Types, Declared));
}

static bool takeValues(Function &F, PassContext &Context) {
  const DataLayout &Layout = F.getDataLayout();
  if (F.hasKernelCallingConv())
    return false;
  Signature New = withValues(
      *F.getFunctionType(),
      [&](unsigned Index) { return F.getParamByValType(Index); }, Layout);
  SmallMapVector<unsigned, Align, 4> Alignments;
  for (auto [Param, Ty] : zip(F.args(), New.Params))
    if (Param.getType() != Ty) {
      Context.remark(Param, describe(Param) + " is passed as a value, since "
                                              "local pointers are short");
      Alignments[Param.getArgNo()] =
          std::max(alignmentOf(Param), Layout.getABITypeAlign(Ty));
    }
  if (Alignments.empty())
    return false;

  Function &Changed =
      changeSignature(F, New, [&](IRBuilderBase &Builder, Value *V, Type *) {
        AllocaInst *Slot = Builder.CreateAlloca(V->getType());
        Slot->setAlignment(Alignments[cast<Argument>(V)->getArgNo()]);
        Builder.CreateAlignedStore(V, Slot, Slot->getAlign());
        return Slot;
      });
  for (auto [Index, Alignment] : Alignments)
    Changed.setAttributes(
        describeValue(Changed.getAttributes(), Index, New.Params[Index],
                      std::min(Alignment, MaxParameterAlignment), Layout));
  return true;
}

static bool passValues(CallBase &Call) {
  const DataLayout &Layout = Call.getDataLayout();
  if (callsKernel(Call))
    return false;
  FunctionType &Present = *Call.getFunctionType();
  Signature New = withValues(
      Present, [&](unsigned Index) { return Call.getParamByValType(Index); },
      Layout);
  if (New == Signature(Present))
    return false;

  AttributeList Before = Call.getAttributes();
  CallBase &Changed =
      changeCall(Call, New, [](IRBuilderBase &Builder, Value *V, Type *To) {
        return Builder.CreateLoad(To, V);
      });
  for (auto [Index, Ty] : enumerate(New.Params)) {
    if (Ty == Present.getParamType(Index))
      continue;
    Align Source =
        Before.getParamAlignment(Index).value_or(Layout.getABITypeAlign(Ty));
    cast<LoadInst>(Changed.getArgOperand(Index))->setAlignment(Source);
    // A direct call goes by its callee instead.
    Align Declared = Before.getParamStackAlignment(Index).value_or(Source);
    Changed.setAttributes(
        describeValue(Changed.getAttributes(), Index, Ty,
                      std::min(Declared, MaxParameterAlignment), Layout));
  }
  return true;
}

bool passShortByvalAsValue(Module &M, PassContext &Context) {
  return hasShortLocalPointers(M.getDataLayout()) &&
         isWorkaroundOn(Context.options(), "short-byval-address") &&
         rewriteInterfaces(M, passValues,
                           [&](Function &F) { return takeValues(F, Context); });
}

} // namespace nvptxopt
