#include "passes/analysis/PointerUses.h"
#include "passes/analysis/OffsetRanges.h"
#include "passes/analysis/UseWalk.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

bool PointerUses::isOwn(Value &Pointer) const {
  const auto *Found = Pointers.find(&Pointer);
  return Found != Pointers.end() && !Found->second.Mixed;
}

const Access *PointerUses::firstWrite() const {
  const Access *Found = find_if(Accesses, std::mem_fn(&Access::mayWrite));
  return Found == Accesses.end() ? nullptr : Found;
}

Instruction *PointerUses::obstacleToMoving() const {
  for (const Access &Each : Accesses)
    if (Each.mayWrite() || Each.NeedsOriginal)
      return &Each.instruction();
  return Conversion;
}

std::optional<int64_t> sizeOfObject(const Value &Object) {
  std::optional<TypeSize> Size;
  if (const auto *Slot = dyn_cast<AllocaInst>(&Object))
    Size = Slot->getAllocationSize(Slot->getDataLayout());
  else if (const auto *Param = dyn_cast<Argument>(&Object);
           Param && Param->hasByValAttr())
    Size = Param->getParent()->getDataLayout().getTypeAllocSize(
        Param->getParamByValType());
  if (!Size || Size->isScalable() || Size->getFixedValue() >= ByteRange::Far)
    return std::nullopt;
  return Size->getFixedValue();
}

static ByteRange bytesOf(Type *Accessed, const DataLayout &Layout) {
  TypeSize Size = Layout.getTypeStoreSize(Accessed);
  return ByteRange::first(Size.isScalable() ? UINT64_MAX
                                            : Size.getFixedValue());
}

static constexpr Align MaxGranularity = Align::Constant<8>();

static Align granularityOf(Type *Written, const DataLayout &Layout) {
  Align Granularity =
      commonAlignment(MaxGranularity, bytesOf(Written, Layout).End);
  if (auto *Struct = dyn_cast<StructType>(Written))
    for (TypeSize Offset : Layout.getStructLayout(Struct)->getMemberOffsets())
      Granularity = commonAlignment(Granularity, Offset.getKnownMinValue());
  if (Written->isAggregateType() || Written->isVectorTy())
    for (Type *Part : Written->subtypes())
      Granularity = std::min(Granularity, granularityOf(Part, Layout));
  return Granularity;
}

/// The parameter that receives `Operand`, if its function's body can be
/// trusted.
static Argument *receiverOf(const Use &Operand) {
  Function *Callee = cast<CallBase>(Operand.getUser())->getCalledFunction();
  if (!Callee || Operand.getOperandNo() >= Callee->arg_size() ||
      Callee->hasFnAttribute(Attribute::Naked))
    return nullptr;
  bool Known =
      Callee->hasExactDefinition() ||
      (Callee->hasLinkOnceODRLinkage() && Callee->hasAtLeastLocalUnnamedAddr());
  return Known ? Callee->getArg(Operand.getOperandNo()) : nullptr;
}

/// One attempt to list an object's uses. It is void if summaries were missing.
class PointerWalker::Walk {
public:
  Walk(PointerWalker &Walker, Value &Object) : Walker(Walker), Object(Object) {
    findPointers();
    findMixedPointers();
    findOffsets();
    for (auto &[Pointer, Derived] : Uses.Pointers)
      for (Use &Operand : Pointer->uses())
        if (!derivesPointer(Operand))
          classify(Operand);
  }

  PointerUses Uses;
  SmallVector<Argument *> Missing;

private:
  void findPointers() {
    UseWalk Found = walkUses(&Object, [&](const Use &Operand) {
      return derivesPointer(Operand) || mayBeReturned(Operand);
    });
    for (Value *Pointer : make_first_range(Found.Pointers))
      Uses.Pointers.insert({Pointer, {}});
    Uses.Pointers.front().second.Offsets = ByteRange::at(0);
  }

  bool mayBeReturned(const Use &Operand) const {
    auto *Call = dyn_cast<CallInst>(Operand.getUser());
    return Call && Walker.Summaries.lookup(receiverOf(Operand)).Returns;
  }

  bool mergesOtherPointer(Value &Pointer) const {
    return isa<PHINode, SelectInst>(Pointer) &&
           any_of(cast<User>(Pointer).operands(), [&](Value *Input) {
             return Input->getType()->isPointerTy() &&
                    !Uses.Pointers.contains(Input);
           });
  }

  void findMixedPointers() {
    SmallVector<Value *> Pending;
    for (Value *Pointer : drop_begin(make_first_range(Uses.Pointers)))
      if (!derivesPointer(cast<User>(Pointer)->getOperandUse(0)) ||
          mergesOtherPointer(*Pointer))
        Pending.push_back(Pointer);
    while (!Pending.empty()) {
      Value *Pointer = Pending.pop_back_val();
      auto *Found = Uses.Pointers.find(Pointer);
      if (Found != Uses.Pointers.end() &&
          !std::exchange(Found->second.Mixed, true))
        append_range(Pending, Pointer->users());
    }
  }

  void findOffsets() {
    for (auto &[Pointer, Derived] : drop_begin(Uses.Pointers)) {
      auto &Step = *cast<Instruction>(Pointer);
      unsigned Space = Step.getType()->getPointerAddressSpace();
      if (isa<AddrSpaceCastInst>(Step) &&
          Space != NVPTXAS::ADDRESS_SPACE_GENERIC &&
          Space != NVPTXAS::ADDRESS_SPACE_PARAM)
        Uses.Conversion = &Step;
      if (!Derived.Mixed)
        Derived.Offsets = offsetsOf(Step);
    }
    // The order of uses may put a choice ahead of its operands.
    constexpr unsigned MaxRounds = 4;
    bool Narrowed =
        any_of(make_first_range(Uses.Pointers), IsaPred<PHINode, SelectInst>);
    for (unsigned Round = 0;
         Round < MaxRounds && std::exchange(Narrowed, false); ++Round)
      for (auto &[Pointer, Derived] : drop_begin(Uses.Pointers))
        if (!Derived.Mixed && Derived.Offsets == ByteRange::all()) {
          Derived.Offsets = offsetsOf(*cast<Instruction>(Pointer));
          Narrowed |= Derived.Offsets != ByteRange::all();
        }
  }

  /// An operand that has not had its turn yet may still have any offset.
  ByteRange offsetsOf(Instruction &Step) {
    auto Of = [&](unsigned Operand) {
      return Uses.Pointers.lookup(Step.getOperand(Operand)).Offsets;
    };
    if (auto *Element = dyn_cast<GetElementPtrInst>(&Step))
      return offsetsAfter(*Element, Of(0), Walker.Analyses);
    if (isa<SelectInst>(Step))
      return Of(1) | Of(2);
    if (!isa<PHINode>(Step))
      return Of(0);
    ByteRange Incoming;
    for (unsigned I = 0; I != Step.getNumOperands(); ++I)
      Incoming = Incoming | Of(I);
    return Incoming == ByteRange::all() && Walker.Analyses
               ? offsetsOfPhi(Step, Object, *Walker.Analyses)
               : Incoming;
  }

  Access &add(Access::Effect Kind, Use &Operand) {
    Uses.Accesses.push_back({Kind, &Operand, Uses.Pointers.lookup(Operand)});
    return Uses.Accesses.back();
  }

  Access &touch(Access::Effect Kind, Use &Operand, ByteRange Bytes,
                Align Alignment, Align Granularity = MaxGranularity) {
    Access &Added = add(Kind, Operand);
    ByteRange Starts = Added.Pointer.Offsets;
    Added.Granularity = commonAlignment(
        Starts.size() == 1 ? commonAlignment(Granularity, Starts.Begin)
                           : std::min(Granularity, Alignment),
        Bytes.End);
    Added.Extent = Added.Bytes = Added.Pointer.Offsets + Bytes;
    Added.Exact =
        Added.Pointer.Offsets.size() == 1 && Added.Bytes.End != ByteRange::Far;
    Added.Alignment = Alignment;
    return Added;
  }

  void classify(Use &Operand) {
    auto &I = *cast<Instruction>(Operand.getUser());
    const DataLayout &Layout = I.getDataLayout();
    auto Write = [&](auto &Writer, Value *Stored) {
      if (Operand.getOperandNo() != Writer.getPointerOperandIndex())
        add(Access::Escape, Operand);
      else
        touch(Access::Write, Operand, bytesOf(Stored->getType(), Layout),
              Writer.getAlign(), granularityOf(Stored->getType(), Layout));
    };
    if (auto *Load = dyn_cast<LoadInst>(&I))
      touch(Access::Read, Operand, bytesOf(I.getType(), Layout),
            Load->getAlign());
    else if (auto *Store = dyn_cast<StoreInst>(&I))
      Write(*Store, Store->getValueOperand());
    else if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
      Write(*Update, Update->getValOperand());
    else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
      Write(*Exchange, Exchange->getNewValOperand());
    else if (auto *Call = dyn_cast<CallInst>(&I))
      classifyCall(*Call, Operand);
    else
      add(isInternalCompare(I) || isInternalDifference(I) ? Access::Compare
                                                          : Access::Escape,
          Operand);
  }

  /// Whether both operands point into one object: this one, or whichever a
  /// single phi or select has chosen. That choice dominates all that is derived
  /// from it, so neither operand can be left over from an earlier turn of a
  /// loop.
  bool pointIntoOneObject(Value &Left, Value &Right) const {
    if (Uses.isOwn(Left) && Uses.isOwn(Right))
      return true;
    constexpr size_t MaxSteps = 32;
    SmallSetVector<Value *, 8> Steps;
    Steps.insert(&Left);
    Steps.insert(&Right);
    unsigned Choices = 0;
    for (size_t Next = 0; Next != Steps.size(); ++Next) {
      Value *Step = Steps[Next];
      if (Next == MaxSteps || !Uses.Pointers.lookup(Step).Mixed ||
          !derivesPointer(cast<User>(Step)->getOperandUse(0)))
        return false;
      if (mergesOtherPointer(*Step))
        ++Choices;
      else if (!isa<PHINode, SelectInst>(Step))
        Steps.insert(cast<User>(Step)->getOperand(0));
      else
        for (Value *Input : cast<User>(Step)->operands())
          if (Input->getType()->isPointerTy())
            Steps.insert(Input);
    }
    return Choices == 1;
  }

  bool isInternalCompare(Instruction &I) {
    auto *Compare = dyn_cast<ICmpInst>(&I);
    if (!Compare || Compare->isSigned())
      return false;
    // Zero is an object's address like any other in the specific spaces.
    if (Compare->isEquality() && isa<ConstantPointerNull>(I.getOperand(1)))
      return I.getOperand(1)->getType()->getPointerAddressSpace() == 0;
    return pointIntoOneObject(*I.getOperand(0), *I.getOperand(1));
  }

  /// Whether `I` is an integer that only serves to subtract pointers into one
  /// object.
  bool isInternalDifference(Instruction &I) {
    auto PointerIn = [&](Value *Side) -> Value * {
      auto *Cast = dyn_cast<PtrToIntInst>(Side);
      bool IsWhole = Cast && Cast->getPointerAddressSpace() == 0 &&
                     Cast->getType()->isIntegerTy(
                         I.getDataLayout().getPointerSizeInBits());
      return IsWhole ? Cast->getPointerOperand() : nullptr;
    };
    return PointerIn(&I) && all_of(I.users(), [&](User *Each) {
             if (!isa<SubOperator>(Each))
               return false;
             Value *Left = PointerIn(Each->getOperand(0));
             Value *Right = PointerIn(Each->getOperand(1));
             return Left && Right && pointIntoOneObject(*Left, *Right);
           });
  }

  void classifyCall(CallInst &Call, Use &Operand) {
    unsigned Position = Operand.getOperandNo();
    if (Call.isLifetimeStartOrEnd() || isa<AssumeInst>(Call)) {
      add(Access::Hint, Operand);
    } else if (!Call.isArgOperand(&Operand) || Call.isInlineAsm() ||
               (isa<IntrinsicInst>(Call) && !isa<MemIntrinsic>(Call))) {
      add(Access::Escape, Operand);
    } else if (auto *Block = dyn_cast<MemIntrinsic>(&Call)) {
      auto *Length = dyn_cast<ConstantInt>(Block->getLength());
      touch(Position == 0 ? Access::Write : Access::Read, Operand,
            ByteRange::first(Length ? Length->getLimitedValue() : UINT64_MAX),
            Call.getParamAlign(Position).valueOrOne());
    } else if (Type *Copied = Call.getParamByValType(Position)) {
      const DataLayout &Layout = Call.getDataLayout();
      touch(Access::Read, Operand,
            ByteRange::first(Layout.getTypeAllocSize(Copied)),
            Call.getParamAlign(Position).value_or(
                Layout.getABITypeAlign(Copied)));
    } else {
      addCalleeEffects(Call, Operand, effectsOfCallee(Call, Operand));
    }
  }

  Summary effectsOfCallee(CallInst &Call, Use &Operand) {
    Argument *Receiver = receiverOf(Operand);
    // Recursion does what the rest of the function does, at other offsets.
    if (Receiver == &Object)
      return {.Read = ByteRange::all()};
    if (Receiver) {
      auto Found = Walker.Summaries.find(Receiver);
      if (Found == Walker.Summaries.end())
        Missing.push_back(Receiver);
      else if (Found->second.Finished)
        return Found->second;
      return {.Escapes = true};
    }
    unsigned Position = Operand.getOperandNo();
    return {.Escapes = !Call.doesNotCapture(Position),
            .Read = ByteRange::all(),
            .Written = Call.onlyReadsMemory(Position) || Call.onlyReadsMemory()
                           ? ByteRange()
                           : ByteRange::all(),
            .Alignment = Align(Value::MaximumAlignment)};
  }

  void addCalleeEffects(CallInst &Call, Use &Operand, const Summary &Effects) {
    if (Effects.Escapes) {
      add(Access::Escape, Operand);
      return;
    }
    unsigned Position = Operand.getOperandNo();
    Align Alignment =
        std::max(Effects.Alignment, Call.getParamAlign(Position).valueOrOne());
    ByteRange Promised =
        ByteRange::first(Call.getParamDereferenceableBytes(Position));
    auto Add = [&](Access::Effect Kind, ByteRange Bytes) {
      Access &Added =
          touch(Kind, Operand, Effects.Returns ? ByteRange::all() : Bytes,
                Alignment, Effects.Granularity);
      Added.Extent = Added.Pointer.Offsets +
                     (Bytes | Promised | Effects.Extent | ByteRange::at(0));
      if (Effects.Returns) {
        Added.Extent = ByteRange::all();
        Added.Pointer = {.Mixed = true};
      }
      Added.Exact = false;
      Added.InCallee = true;
      Added.NeedsOriginal = Effects.NeedsOriginal || !Effects.Written.empty();
    };
    Add(Access::Read, Effects.Read);
    if (!Effects.Written.empty())
      Add(Access::Write, Effects.Written);
  }

  PointerWalker &Walker;
  Value &Object;
};

PointerWalker::Summary PointerWalker::summarize(const PointerUses &Uses,
                                                Argument &Param) {
  Summary Result = {.Finished = true,
                    .NeedsOriginal = any_of(make_first_range(Uses.Pointers),
                                            IsaPred<AddrSpaceCastInst>),
                    .Extent = ByteRange::first(Param.getDereferenceableBytes()),
                    .Alignment = Param.getParamAlign().valueOrOne(),
                    .Granularity = MaxGranularity};
  bool Recurses = false;
  for (const Access &Each : Uses.Accesses) {
    bool IsResult = isa<ReturnInst>(Each.instruction());
    Result.Returns |= IsResult;
    Result.Escapes |= Each.Kind == Access::Escape && !IsResult;
    Result.NeedsOriginal |= Each.NeedsOriginal ||
                            Each.instruction().isVolatile() ||
                            Each.instruction().isAtomic();
    Result.Extent = Result.Extent | Each.Extent;
    Result.Alignment = std::max(Result.Alignment, Each.Alignment);
    if (Each.Kind == Access::Read)
      Result.Read = Result.Read | Each.Bytes;
    if (Each.Kind == Access::Write) {
      Result.Written = Result.Written | Each.Bytes;
      Result.Granularity = std::min(Result.Granularity, Each.Granularity);
    }
    // An assumption may state any alignment.
    if (isa<AssumeInst>(Each.instruction()))
      Result.Alignment = Align(Value::MaximumAlignment);
    Recurses |= Each.InCallee && receiverOf(*Each.Operand) == &Param;
  }
  Result.Escapes |= Recurses && Result.Returns;
  if (Recurses && !Result.Written.empty())
    Result.Written = ByteRange::all();
  return Result;
}

PointerUses PointerWalker::usesOf(Value &Object) {
  assert((isa<Instruction, Argument>(Object)) &&
         "a constant is used by more than one function");
  SmallVector<Argument *> Pending;
  Function *LastCallee = nullptr;
  while (true) {
    Argument *Param = Pending.empty() ? nullptr : Pending.back();
    // An unfinished entry stands for a cycle of calls, and means an escape.
    if (Param && Summaries[Param].Finished) {
      Pending.pop_back();
      continue;
    }
    // The summary is all that is needed of a callee, and there may be
    // thousands.
    Function *Callee = Param ? Param->getParent() : nullptr;
    if (Analyses && LastCallee && LastCallee != Callee)
      forgetOffsets(*LastCallee, *Analyses);
    LastCallee = Callee;
    Walk Attempt(*this, Param ? *Param : Object);
    if (!Attempt.Missing.empty())
      append_range(Pending, Attempt.Missing);
    else if (Param)
      Summaries[Param] = summarize(Attempt.Uses, *Param);
    else
      return std::move(Attempt.Uses);
  }
}

SmallVector<Function *> PointerWalker::takeTrustedCallees(const Access &Read) {
  SmallVector<Function *> Callees;
  SmallVector<Access, 1> Pending = {Read};
  while (!Pending.empty()) {
    Access Next = Pending.pop_back_val();
    Argument *Receiver = Next.InCallee ? receiverOf(*Next.Operand) : nullptr;
    auto Found = Summaries.find(Receiver);
    if (Found == Summaries.end() || std::exchange(Found->second.Taken, true))
      continue;
    Callees.push_back(Receiver->getParent());
    append_range(Pending, usesOf(*Receiver).Accesses);
  }
  return Callees;
}

namespace {

struct PointerWalkerAnalysis : AnalysisInfoMixin<PointerWalkerAnalysis> {
  struct Result {
    std::unique_ptr<PointerWalker> Walker;
  };
  static inline AnalysisKey Key;

  static Result run(Module &M, ModuleAnalysisManager &Analyses) {
    return {std::make_unique<PointerWalker>(
        &Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M)
             .getManager())};
  }
};

} // namespace

PointerWalker &PointerWalker::of(const PassContext &Context) {
  return *Context.moduleResult<PointerWalkerAnalysis>().Walker;
}

} // namespace nvptxopt
