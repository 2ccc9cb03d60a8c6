// clang passes a struct through `...` as its separate fields, and the back end
// gives each its own alignment. But clang's va_arg reads the struct whole, at
// the struct's alignment. The two disagree about a struct of a char and a
// double that follows an int:
//
//   call void (i32, ...) @f(i32 noundef 0, i32 noundef 1, i8 %c, double %d)
//
// This pass puts such fields together again as one byval argument. They are the
// arguments without `noundef`. In unoptimised IR their loads show where each
// struct ends and how it is aligned. In optimised IR that is lost, so a call
// whose layout would depend on it is an error, unless the callee settles the
// matter.

#include "passes/support/PassContext.h"
#include "passes/utils/Interfaces.h"
#include "passes/utils/Signature.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

namespace {

/// Consecutive arguments that were one value in the source.
struct Group {
  unsigned First;
  SmallVector<uint64_t, 4> Offsets = {0};
  uint64_t Size;
  Align Alignment;
  /// Its place in the buffer is not where the back end would put its fields.
  bool MustMove = false;
};

class Regrouper {
public:
  Regrouper(CallBase &Call, PassContext &Context)
      : Call(Call), Context(Context), Layout(Call.getDataLayout()) {}
  bool run();

private:
  bool isField(unsigned Index) const;
  Type *typeAt(unsigned Index) const {
    return Call.getArgOperand(Index)->getType();
  }
  Group single(unsigned Index) const;
  Group fromLoads(unsigned First) const;
  Group wholeRun(unsigned First) const;
  void raiseAlignment(Group &Struct, Align AtMost) const;
  void rewrite(ArrayRef<Group> Groups);

  CallBase &Call;
  PassContext &Context;
  const DataLayout &Layout;
};

} // namespace

/// Without clang's `noundef` on other values, its absence would mean nothing.
static bool marksScalars(const CallBase &Call) {
  const Function *Caller = Call.getCaller(), *Callee = Call.getCalledFunction();
  return Caller->hasFnAttribute("stack-protector-buffer-size") &&
         !(Callee && Callee->isDeclaration() &&
           Callee->getName() == "printf") &&
         Call.getAttributes().hasAttrSomewhere(Attribute::NoUndef);
}

/// Whether some va_arg in the module rounds its pointer up to this alignment.
static bool isReadAt(const Module &M, Align Alignment) {
  return any_of(M, [&](const Function &Mask) {
    return Mask.getIntrinsicID() == Intrinsic::ptrmask &&
           any_of(Mask.users(), [&](const User *Round) {
             const auto *Bits = dyn_cast<ConstantInt>(Round->getOperand(1));
             return Bits && Bits->getSExtValue() ==
                                -static_cast<int64_t>(Alignment.value());
           });
  });
}

bool Regrouper::isField(unsigned Index) const {
  return Index < Call.arg_size() &&
         !Call.paramHasAttr(Index, Attribute::NoUndef) &&
         !Call.isByValArgument(Index) && !typeAt(Index)->isScalableTy();
}

Group Regrouper::single(unsigned Index) const {
  Type *Ty = Call.isByValArgument(Index) ? Call.getParamByValType(Index)
                                         : typeAt(Index);
  return {.First = Index,
          .Size = Layout.getTypeAllocSize(Ty).getKnownMinValue(),
          .Alignment = Layout.getABITypeAlign(Ty)};
}

/// A type may be aligned further than its fields, as float4 is. So may a single
/// variable, and only the callee's va_arg tells the two apart.
void Regrouper::raiseAlignment(Group &Struct, Align AtMost) const {
  const Function *Callee = Call.getCalledFunction();
  bool IsElsewhere = Callee && Callee->isDeclaration();
  for (Align Next = commonAlignment(AtMost, Struct.Size);
       Next > Struct.Alignment; Next = Next.previous())
    if (IsElsewhere || isReadAt(*Call.getModule(), Next))
      Struct.Alignment = Next;
}

Group Regrouper::fromLoads(unsigned First) const {
  auto &Leader = cast<LoadInst>(*Call.getArgOperand(First));
  int64_t Start = 0;
  Value *Object = GetPointerBaseWithConstantOffset(Leader.getPointerOperand(),
                                                   Start, Layout);
  Group Struct = single(First);
  for (unsigned Index = First + 1; isField(Index); ++Index) {
    auto *Load = dyn_cast<LoadInst>(Call.getArgOperand(Index));
    int64_t At = 0;
    if (!Load || GetPointerBaseWithConstantOffset(Load->getPointerOperand(), At,
                                                  Layout) != Object)
      break;
    Group Field = single(Index);
    const auto *Step = dyn_cast<GEPOperator>(Load->getPointerOperand());
    uint64_t Offset = At - Start;
    if (Offset < Struct.Size ||
        Offset > alignTo(Struct.Size, Field.Alignment) ||
        (Step && Step->hasAllZeroIndices()))
      break;
    Struct.Offsets.push_back(Offset);
    Struct.Size = Offset + Field.Size;
    Struct.Alignment = std::max(Struct.Alignment, Field.Alignment);
  }
  // A packed struct is loaded with less than the alignment of its fields.
  Struct.Alignment = std::min(Struct.Alignment, Leader.getAlign());
  Struct.Size = alignTo(Struct.Size, Struct.Alignment);
  raiseAlignment(Struct, Leader.getAlign());
  return Struct;
}

/// Takes all the fields in a row for one struct.
Group Regrouper::wholeRun(unsigned First) const {
  Group Struct = single(First);
  for (unsigned Index = First + 1; isField(Index); ++Index) {
    Group Field = single(Index);
    Struct.Size =
        Struct.Offsets.emplace_back(alignTo(Struct.Size, Field.Alignment)) +
        Field.Size;
    Struct.Alignment = std::max(Struct.Alignment, Field.Alignment);
  }
  Struct.Size = alignTo(Struct.Size, Struct.Alignment);
  return Struct;
}

void Regrouper::rewrite(ArrayRef<Group> Groups) {
  IRBuilder<> Builder(&Call);
  AttributeList Before = Call.getAttributes();
  unsigned Fixed = Call.getFunctionType()->getNumParams();
  SmallVector<Value *> Arguments(Call.arg_begin(), Call.arg_begin() + Fixed);
  auto Attributes = map_to_vector(
      seq(Fixed), [&](unsigned Index) { return Before.getParamAttrs(Index); });
  for (const Group &Each : Groups) {
    if (!Each.MustMove) {
      for (unsigned Index :
           seq<unsigned>(Each.First, Each.First + Each.Offsets.size())) {
        Arguments.push_back(Call.getArgOperand(Index));
        Attributes.push_back(Before.getParamAttrs(Index));
      }
      continue;
    }
    Type *Image = ArrayType::get(
        FixedVectorType::get(Builder.getInt8Ty(), Each.Alignment.value()),
        Each.Size / Each.Alignment.value());
    auto *Slot = new AllocaInst(Image, 0, nullptr, Each.Alignment, "fields",
                                Call.getCaller()->front().begin());
    for (auto [Number, Offset] : enumerate(Each.Offsets))
      Builder.CreateAlignedStore(
          Call.getArgOperand(Each.First + Number),
          Builder.CreatePtrAdd(Slot, Builder.getInt64(Offset)),
          commonAlignment(Each.Alignment, Offset));
    Arguments.push_back(Slot);
    Attributes.push_back(AttributeSet::get(
        Call.getContext(), AttrBuilder(Call.getContext())
                               .addByValAttr(Image)
                               .addAlignmentAttr(Each.Alignment)));
  }
  CallBase *New =
      recreateCall(Call, Call.getFunctionType(), Arguments,
                   AttributeList::get(Call.getContext(), Before.getFnAttrs(),
                                      Before.getRetAttrs(), Attributes));
  // The callee now reads the caller's stack.
  if (auto *Plain = dyn_cast<CallInst>(New))
    Plain->setTailCall(false);
  Call.replaceAllUsesWith(New);
  Call.eraseFromParent();
}

/// clang loads each field straight before the call, through a GEP of its struct
/// or from a global variable.
static bool isLoadOfField(const Value &Argument) {
  const auto *Load = dyn_cast<LoadInst>(&Argument);
  if (!Load || !Load->hasOneUse() || Load->hasMetadata(LLVMContext::MD_tbaa))
    return false;
  const auto *Step = dyn_cast<GetElementPtrInst>(Load->getPointerOperand());
  return Step ? Step->getSourceElementType()->isStructTy()
              : isa<Constant>(Load->getPointerOperand());
}

bool Regrouper::run() {
  SmallVector<Group> Groups;
  uint64_t End = 0;
  for (unsigned Index = Call.getFunctionType()->getNumParams();
       Index < Call.arg_size(); Index += Groups.back().Offsets.size()) {
    bool IsGuessed = false;
    for (unsigned Field = Index; isField(Field) && !IsGuessed; ++Field)
      IsGuessed = !isLoadOfField(*Call.getArgOperand(Field));
    Group &Next = Groups.emplace_back(IsGuessed        ? wholeRun(Index)
                                      : isField(Index) ? fromLoads(Index)
                                                       : single(Index));
    // No scalar has this alignment, so a va_arg at it shows a whole struct.
    if (Align Whole =
            commonAlignment(Align(Value::MaximumAlignment), Next.Size);
        IsGuessed && Whole == Next.Size && Whole >= 16 &&
        Whole > Next.Alignment && isReadAt(*Call.getModule(), Whole)) {
      Next.Alignment = Whole;
      IsGuessed = false;
    }

    uint64_t Start = alignTo(End, Next.Alignment);
    for (auto [Number, Offset] : enumerate(Next.Offsets)) {
      Group Field = single(Index + Number);
      End = alignTo(End, Field.Alignment);
      Next.MustMove |= End != Start + Offset;
      End += Field.Size;
    }
    unsigned After = Index + Next.Offsets.size();
    Next.MustMove |= After < Call.arg_size() &&
                     alignTo(End, single(After).Alignment) < Start + Next.Size;
    End = Start + Next.Size;
    if (Next.MustMove && IsGuessed) {
      Context.error(Call, "clang has split a struct among the variadic "
                          "arguments, and this optimised IR no longer "
                          "tells where its fields belong; use --wrap, or "
                          "compile with -Xclang -disable-llvm-passes");
      return false;
    }
  }
  if (none_of(Groups, std::mem_fn(&Group::MustMove)))
    return false;
  Context.remark(Call,
                 "the fields of a variadic struct are passed together again");
  rewrite(Groups);
  return true;
}

bool regroupVariadicStructs(Module &M, PassContext &Context) {
  if (!isWorkaroundOn(Context.options(), "flattened-variadic-structs"))
    return false;
  bool Changed = false;
  for (CallBase *Call : realCalls(M))
    if (Call->getFunctionType()->isVarArg() && !Call->isMustTailCall() &&
        marksScalars(*Call))
      Changed |= Regrouper(*Call, Context).run();
  return Changed;
}

} // namespace nvptxopt
