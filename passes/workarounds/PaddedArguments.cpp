// The back end copies a byval argument field by field. That drops the padding,
// where a union keeps the data of its other members, and masks odd integers.
// Such an argument is given a type of whole words with the same size and
// alignment, so its `.param` is declared as before.
//
// Words cost loads where the back end would have forwarded the fields just
// stored, so the type stays wherever the padding plainly does not matter.

#include "passes/analysis/Addresses.h"
#include "passes/analysis/UseWalk.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Interfaces.h"
#include "passes/utils/Signature.h"
#include "passes/utils/Words.h"
#include "passes/workarounds/InlinerGuard.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/ModRef.h"

using namespace llvm;

namespace nvptxopt {

/// Whether the padding of the `Ty` at `Start` in `Object` may be accessed in
/// the way of `Kind`. An unfamiliar use may do anything.
static bool mayAccessPadding(Value &Object, int64_t Start, Type *Ty,
                             ModRefInfo Kind, const DataLayout &Layout) {
  UseWalk Walk = walkUses(&Object, isUsedBy<GetElementPtrInst>);
  DenseMap<const Value *, int64_t> Offsets = {{&Object, -Start}};
  for (auto [Pointer, Source] : drop_begin(Walk.Pointers)) {
    std::optional Step = Pointer->getPointerOffsetFrom(Source, Layout);
    if (!Step || !isInt<32>(*Step))
      return true;
    Offsets.insert({Pointer, Offsets.at(Source) + *Step});
  }
  return any_of(Walk.Uses, [&](const Use *Address) {
    auto *I = cast<Instruction>(Address->getUser());
    if (isa<LoadInst, StoreInst>(I) && isModOrRefSet(accessThrough(*Address))) {
      TypeSize Size = Layout.getTypeStoreSize(I->getAccessType());
      return accessThrough(*Address) == Kind &&
             (Size.isScalable() ||
              overlapsPadding(Ty, Offsets.at(*Address), Size, Layout));
    }
    if (auto *Call = dyn_cast<CallBase>(I);
        Call && Call->isArgOperand(Address) &&
        Call->isByValArgument(Address->getOperandNo()))
      return isRefSet(Kind);
    return !I->isLifetimeStartOrEnd();
  });
}

static bool mayFillPadding(CallBase &Call, unsigned Index, Type *Ty) {
  const DataLayout &Layout = Call.getDataLayout();
  int64_t Start = 0;
  Value *Object = GetPointerBaseWithConstantOffset(Call.getArgOperand(Index),
                                                   Start, Layout);
  return !isa<AllocaInst>(Object) ||
         mayAccessPadding(*Object, Start, Ty, ModRefInfo::Mod, Layout);
}

static bool mayReadPadding(CallBase &Call, unsigned Index, Type *Ty) {
  Function *Callee = Call.getCalledFunction();
  return !Callee || !Callee->hasExactDefinition() ||
         mayAccessPadding(*Callee->getArg(Index), 0, Ty, ModRefInfo::Ref,
                          Call.getDataLayout());
}

static bool losesData(CallBase &Call, unsigned Index, Type *Ty) {
  return holdsOddInteger(Ty) ||
         (!isDense(Ty, Call.getDataLayout()) &&
          mayFillPadding(Call, Index, Ty) && mayReadPadding(Call, Index, Ty));
}

/// The inliner copies only the store size, such as 12 of a <3 x i32>'s 16
/// bytes.
static bool isInlinedWhole(Type *Ty, const DataLayout &Layout) {
  return Layout.getTypeStoreSize(Ty) == Layout.getTypeAllocSize(Ty);
}

static bool needsWords(CallBase &Call, unsigned Index, bool OnlyForInliner) {
  Type *Ty = Call.getParamByValType(Index);
  return hasWords(Ty) &&
         !(OnlyForInliner && isInlinedWhole(Ty, Call.getDataLayout())) &&
         losesData(Call, Index, Ty);
}

/// Returns the indices of the arguments that it changed.
static SmallVector<unsigned> passAsWords(CallBase &Call, bool OnlyForInliner) {
  SmallVector<unsigned> Changed;
  // The variadic arguments are copied as bytes.
  for (unsigned Index : seq(Call.getFunctionType()->getNumParams())) {
    if (!needsWords(Call, Index, OnlyForInliner))
      continue;
    Type *Ty = Call.getParamByValType(Index);
    Attribute Words = Attribute::getWithByValType(
        Ty->getContext(), wordsFor(Ty, Call.getDataLayout()));
    // The memory passes only look into calls that agree with their callee.
    if (Function *Callee = Call.getCalledFunction();
        Callee && Callee->getParamByValType(Index) == Ty) {
      relaxMustTailCallsIn(*Callee);
      Callee->addParamAttr(Index, Words);
    }
    relaxMustTail(Call);
    Call.addParamAttr(Index, Words);
    Changed.push_back(Index);
  }
  return Changed;
}

void keepPaddingWhenInlined(CallBase &Call, const PassOptions &Options) {
  if (isWorkaroundOn(Options, "byval-padding"))
    passAsWords(Call, /*OnlyForInliner=*/true);
}

bool keepByvalPadding(Module &M, PassContext &Context) {
  if (!isWorkaroundOn(Context.options(), "byval-padding"))
    return false;
  bool Changed = false;
  for (CallBase *Call : realCalls(M))
    for (unsigned Index : passAsWords(*Call, Context.hasParameter("early"))) {
      Context.remark(*Call, "argument " + Twine(Index + 1) +
                                " is passed as words, to keep the bits between "
                                "its fields");
      Changed = true;
    }
  return Changed;
}

} // namespace nvptxopt
