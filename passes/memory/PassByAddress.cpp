#include "passes/memory/PassByAddress.h"
#include "passes/analysis/OffsetRanges.h"
#include "passes/memory/CopyContents.h"
#include "passes/memory/SlotOffsets.h"
#include "passes/memory/Specialization.h"
#include "passes/nvvm/Marks.h"
#include "passes/utils/Byval.h"
#include "passes/utils/Signature.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace nvptxopt {

/// Loads each member where it is needed, since the memory cannot change.
static void loadMembersLate(LoadInst &Whole) {
  SmallVector<LoadInst *> Pending = {&Whole};
  while (!Pending.empty()) {
    LoadInst *Load = Pending.pop_back_val();
    for (User *Each : make_early_inc_range(Load->users())) {
      auto *Extract = dyn_cast<ExtractValueInst>(Each);
      if (!Extract)
        continue;
      IRBuilder<> Builder(Extract);
      AlignedPointer Member =
          AlignedPointer{Load->getPointerOperand(), Load->getAlign()}.movedBy(
              Builder, offsetOfMember(Load->getType(), Extract->getIndices(),
                                      Load->getDataLayout()));
      Pending.push_back(Builder.CreateAlignedLoad(
          Extract->getType(), Member.Pointer, Member.Alignment));
      Pending.back()->takeName(Extract);
      Extract->replaceAllUsesWith(Pending.back());
      Extract->eraseFromParent();
    }
    if (Load->use_empty())
      Load->eraseFromParent();
  }
}

/// Gives `F` the new signature, in which some aggregates have become pointers.
static Function &
loadAggregates(Function &F, const Signature &New,
               function_ref<Align(unsigned Position)> AlignmentOf) {
  SmallVector<LoadInst *> Loads;
  Function &Changed = changeSignature(
      F, New, [&](IRBuilderBase &Builder, Value *Pointer, Type *Aggregate) {
        Loads.push_back(Builder.CreateAlignedLoad(
            Aggregate, Pointer,
            AlignmentOf(cast<Argument>(Pointer)->getArgNo())));
        return Loads.back();
      });
  for (LoadInst *Load : Loads) {
    allowReading(*cast<Argument>(Load->getPointerOperand()));
    loadMembersLate(*Load);
  }
  return Changed;
}

Function &makeByval(Function &Kernel, ArrayRef<unsigned> Positions) {
  assert(Kernel.hasKernelCallingConv() && directCallsTo(Kernel).empty() &&
         "calls would keep passing values");
  const DataLayout &Layout = Kernel.getDataLayout();
  LLVMContext &Context = Kernel.getContext();
  FunctionType &Old = *Kernel.getFunctionType();
  AttributeList Stated = Kernel.getAttributes();
  auto AlignmentOf = [&](unsigned Position) {
    return Stated.getParamStackAlignment(Position).value_or(
        Layout.getABITypeAlign(Old.getParamType(Position)));
  };
  Signature New(Old);
  for (unsigned Position : Positions)
    New.Params[Position] = PointerType::get(Context, 0);
  Function &Changed = loadAggregates(Kernel, New, AlignmentOf);
  for (unsigned Position : Positions)
    Changed.addParamAttrs(Position,
                          AttrBuilder(Context)
                              .addByValAttr(Old.getParamType(Position))
                              .addAlignmentAttr(AlignmentOf(Position)));
  return Changed;
}

static Type *typeOf(const PassedWord &Word, LLVMContext &Context) {
  if (Word.IsPointer)
    return PointerType::get(Context, 0);
  return Type::getIntNTy(Context, 8 * Word.Bytes.size());
}

namespace {

/// A word, and the copy that it is a part of.
struct PlacedWord {
  PassedWord Word;
  AlignedPointer Copy;

  Value *load(IRBuilderBase &Builder) const {
    AlignedPointer At = Copy.movedBy(Builder, Word.Bytes.Begin);
    return Builder.CreateAlignedLoad(typeOf(Word, Builder.getContext()),
                                     At.Pointer, At.Alignment);
  }
  void store(IRBuilderBase &Builder, Value *New) const {
    AlignedPointer At = Copy.movedBy(Builder, Word.Bytes.Begin);
    Builder.CreateAlignedStore(New, At.Pointer, At.Alignment);
  }
};

} // namespace

/// Makes the function work on a copy that it puts together on entry.
static AlignedPointer rebuildCopy(Argument &Param, const ArgumentForm &Form,
                                  Argument *Words) {
  BasicBlock &Entry = Param.getParent()->front();
  IRBuilder<> Builder(&Entry, Entry.begin());
  Builder.SetCurrentDebugLocation({});
  AllocaInst *Slot =
      Builder.CreateAlloca(ArrayType::get(Builder.getInt8Ty(), Form.Size));
  Slot->setAlignment(Form.CopyAlignment);
  dropStaleMarks(Param);
  Param.replaceAllUsesWith(Slot);

  AlignedPointer Copy = {Slot, Form.CopyAlignment};
  for (ByteRange Bytes :
       without(ByteRange::first(Form.Size),
               map_to_vector(Form.Words, std::mem_fn(&PassedWord::Bytes))))
    copyBytes(Builder, Copy, {&Param, Form.Alignment}, Bytes);
  for (const PassedWord &Word : Form.Words)
    PlacedWord{Word, Copy}.store(Builder, Words++);
  return Copy;
}

/// Makes `F` return a struct of `Words` and then its own result, if it has one.
static Function &returnWords(Function &F, ArrayRef<PlacedWord> Words) {
  SmallVector<Type *> Members;
  for (const PlacedWord &Each : Words)
    Members.push_back(typeOf(Each.Word, F.getContext()));
  if (!F.getReturnType()->isVoidTy())
    Members.push_back(F.getReturnType());
  Signature New(*F.getFunctionType());
  New.Result = StructType::get(F.getContext(), Members);
  Value *Empty = PoisonValue::get(New.Result);
  Function &Changed =
      changeSignature(F, New, [&](IRBuilderBase &Builder, Value *Own, Type *) {
        return Builder.CreateInsertValue(Empty, Own, Words.size());
      });
  // Words may be undefined, whatever was promised of the result.
  Changed.removeRetAttr(Attribute::NoUndef);
  for (Argument &Param : Changed.args())
    Param.removeAttr(Attribute::StructRet);
  for (BasicBlock &Block : Changed) {
    auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
    if (!Return)
      continue;
    IRBuilder<> Builder(Return);
    Value *Result = Return->getReturnValue() ? Return->getReturnValue() : Empty;
    for (auto [Index, Each] : enumerate(Words))
      Result = Builder.CreateInsertValue(Result, Each.load(Builder), Index);
    Builder.CreateRet(Result);
    Return->eraseFromParent();
  }
  return Changed;
}

/// Returns `Form`, widened to a copy of all the bytes if `Param` is byval and
/// cannot be read in place.
static ArgumentForm formOfOwnCopy(Argument &Param, ArgumentForm Form,
                                  const PointerUses &Uses) {
  if (!Param.hasByValAttr())
    return Form;
  auto NeedsMore = [&](const Access &Each) {
    return std::min(Each.Alignment, alignmentOf(Param)) > Form.Alignment ||
           Each.instruction().isVolatile() || Each.instruction().isAtomic();
  };
  if (Uses.obstacleToMoving() || any_of(Uses.Accesses, NeedsMore) ||
      any_of(make_first_range(Uses.Pointers), IsaPred<AddrSpaceCastInst>)) {
    Form.Size = *sizeOfObject(Param);
  }
  Form.CopyAlignment = std::max(Form.CopyAlignment, alignmentOf(Param));
  return Form;
}

static void describeAddress(Argument &Param, const ArgumentForm &Form,
                            uint64_t Readable) {
  Function &F = *Param.getParent();
  F.setAttributes(F.getAttributes().removeParamAttributes(F.getContext(),
                                                          Param.getArgNo()));
  if (Form.Way == ArgumentForm::InWords)
    return;
  AttrBuilder Attributes(F.getContext());
  Attributes.addAttribute(mark::ImmutableParam)
      .addAlignmentAttr(Form.Alignment);
  if (Form.Words.empty())
    Attributes.addDereferenceableAttr(Readable);
  Param.addAttrs(Attributes);
  allowReading(Param);
}

Function &changeCallee(Function &F, const CallForm &Form,
                       PassContext &Context) {
  assert(Form.size() == F.arg_size() && "each parameter needs a form");
  Context.invalidate(F);
  PointerWalker &Walker = PointerWalker::of(Context);
  FunctionType &Old = *F.getFunctionType();
  Signature New(Old);
  for (auto [Position, Each] : enumerate(Form)) {
    if (Each.changes())
      New.Params[Position] = PointerType::get(F.getContext(), 0);
    for (const PassedWord &Word : Each.Words)
      New.Params.push_back(typeOf(Word, F.getContext()));
  }
  Function &Changed = loadAggregates(
      F, New, [&](unsigned Position) { return Form[Position].Alignment; });

  Argument *Words = Changed.arg_begin() + Form.size();
  SmallVector<PlacedWord> Returned;
  for (auto [Param, Given] : zip(Changed.args(), Form)) {
    if (!Given.changes())
      continue;
    Type *Before = Old.getParamType(Param.getArgNo());
    uint64_t Readable =
        Before->isAggregateType()
            ? Changed.getDataLayout().getTypeStoreSize(Before)
            : sizeOfObject(Param).value_or(Param.getDereferenceableBytes());
    PointerUses Uses = Walker.usesOf(Param);
    for (const Access &Each : Uses.Accesses)
      pinCallees(Walker, Each);
    if (ArgumentForm Own = formOfOwnCopy(Param, Given, Uses); Own.Size) {
      AlignedPointer Copy = rebuildCopy(Param, Own, Words);
      for (const PassedWord &Word : Own.Words)
        if (Word.IsReturned)
          Returned.push_back({Word, Copy});
    }
    Words += Given.Words.size();
    describeAddress(Param, Given, Readable);
  }
  // A pointer that it used to load is now an argument, which changes what
  // counts as argument memory.
  if (any_of(Form, [](const ArgumentForm &Each) {
        return any_of(Each.Words, std::mem_fn(&PassedWord::IsPointer));
      }))
    Changed.removeFnAttr(Attribute::Memory);
  Context.invalidate(Changed);
  return Returned.empty() ? Changed : returnWords(Changed, Returned);
}

/// Stores the words that `Call` returns, and gives the callee's own result.
static Value *takeWordsBack(IRBuilderBase &Builder, CallInst &Call,
                            ArrayRef<PlacedWord> Words) {
  Call.setAttributes(Call.getAttributes().removeAttributesAtIndex(
      Call.getContext(), AttributeList::ReturnIndex));
  for (unsigned Position : seq(Call.arg_size()))
    for (auto Kind : {Attribute::Returned, Attribute::StructRet})
      Call.removeParamAttr(Position, Kind);
  for (auto [Index, Each] : enumerate(Words))
    Each.store(Builder, Builder.CreateExtractValue(&Call, Index));
  return Call.getType()->getStructNumElements() == Words.size()
             ? nullptr
             : Builder.CreateExtractValue(&Call, Words.size());
}

void changeCaller(CallInst &Call, const CallForm &Form,
                  ArrayRef<std::optional<Origin>> Sources) {
  assert(Form.size() == Call.arg_size() && Sources.size() == Form.size() &&
         "each argument needs a form and a source");
  IRBuilder<> Builder(&Call);
  LLVMContext &Context = Call.getContext();
  AttributeList Attributes =
      Call.getAttributes().removeFnAttribute(Context, Attribute::Memory);
  SmallVector<Value *> Arguments(Call.args());
  SmallVector<PlacedWord> Returned;
  for (auto [Position, Each] : enumerate(Form)) {
    if (!Each.changes())
      continue;
    for (const PassedWord &Word : Each.Words) {
      PlacedWord Placed = {Word, {Arguments[Position], Each.CopyAlignment}};
      Arguments.push_back(Placed.load(Builder));
      if (Word.IsReturned)
        Returned.push_back(Placed);
    }
    Arguments[Position] = Each.Way == ArgumentForm::InWords
                              ? PoisonValue::get(Builder.getPtrTy())
                              : Sources[Position]->emitGeneric(Builder);
    Attributes = Attributes.removeParamAttributes(Context, Position);
  }
  auto *New = cast<CallInst>(recreateCall(
      Call, cast<Function>(Call.getCalledOperand())->getFunctionType(),
      Arguments, Attributes));
  // The callee may now read the caller's byval parameters.
  New->setTailCall(false);
  New->copyIRFlags(&Call);
  if (Returned.empty())
    New->copyMetadata(Call, {LLVMContext::MD_range});
  if (Value *Result =
          Returned.empty() ? New : takeWordsBack(Builder, *New, Returned)) {
    Result->takeName(&Call);
    Call.replaceAllUsesWith(Result);
  }
  SmallVector<WeakTrackingVH> Old(
      make_filter_range(Call.operand_values(), IsaPred<Instruction>));
  Call.eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Old);
}

} // namespace nvptxopt
