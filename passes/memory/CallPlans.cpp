#include "passes/memory/CallPlans.h"
#include "passes/memory/LocalCopies.h"
#include "passes/memory/Specialization.h"
#include "passes/nvvm/Marks.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <set>

using namespace llvm;

namespace nvptxopt {

namespace {

constexpr size_t MaxEditedWords = 8, MaxMembers = 32;
constexpr int64_t MaxBytesInWords = 128;

/// A stack slot that is passed to calls.
struct PassedSlot : LocalCopy {
  PassedSlot(AllocaInst &Slot, PointerWalker &Walker, Origins &Sources,
             ForwardingCandidates &Candidates);

  /// Cuts `Ranges` so that no word has parts of two values. If one of them were
  /// poison, the word would be, and the other would be lost.
  SmallVector<ByteRange> wordsOf(ArrayRef<ByteRange> Ranges) const;

  DenseMap<const Instruction *, SmallVector<const Access *, 2>> ByCall;
  /// Where written values begin and end, beside the multiples of `Granularity`.
  std::set<int64_t> WriteEdges;
  /// The finest granularity among the writes that are too long to list.
  Align Granularity = Align(PassedWord::MaxSize);
  /// Where generic pointers are stored.
  std::set<ByteRange> Pointers;
  bool Escapes = false;
  /// Whether one of those pointers leads to another copy. That copy counts as
  /// escaped until this slot becomes registers.
  bool HoldsCandidate = false;
};

/// What a call does with one of its arguments.
struct CallModRef {
  const Access *Read = nullptr;
  ByteRange Written;
};

struct ArgumentPlan {
  ArgumentForm Form;
  std::optional<Origin> Source;
};

class Planner {
public:
  Planner(const CopiedParams &Copied, ForwardingCandidates &Candidates,
          PointerWalker &Walker, Origins &Sources)
      : Copied(Copied), Candidates(Candidates), Walker(Walker),
        Sources(Sources) {}

  ArgumentPlan plan(Use &Operand, Argument &Param);

private:
  ArgumentPlan byAddress(std::optional<Origin> Source, ArgumentForm Form = {});
  ArgumentPlan planSlot(Use &Operand, Argument &Param, PassedSlot &Passed);

  const CopiedParams &Copied;
  ForwardingCandidates &Candidates;
  PointerWalker &Walker;
  Origins &Sources;
  std::map<AllocaInst *, PassedSlot> Slots;
};

} // namespace

static bool isGenericPointer(const Value &V) {
  return V.getType() == PointerType::get(V.getContext(), 0);
}

PassedSlot::PassedSlot(AllocaInst &Slot, PointerWalker &Walker,
                       Origins &Sources, ForwardingCandidates &Candidates)
    : LocalCopy(Slot, Walker, Sources) {
  for (const Access &Each : Uses.Accesses) {
    Instruction &I = Each.instruction();
    if (isa<CallInst>(I))
      ByCall[&I].push_back(&Each);
    Escapes |= Each.Kind == Access::Escape;
    if (Each.Kind != Access::Write)
      continue;
    WriteEdges.insert({Each.Bytes.Begin, Each.Bytes.End});
    // A memcpy or memset needs no inner edges: LLVM itself moves it in words.
    if (isa<MemIntrinsic>(I))
      continue;
    if (Each.Bytes.size() > MaxBytesInWords)
      Granularity = std::min(Granularity, Each.Granularity);
    else
      for (int64_t At = Each.Bytes.Begin; At < Each.Bytes.End;
           At += Each.Granularity.value())
        WriteEdges.insert(At);
    if (auto *Store = dyn_cast<StoreInst>(&I);
        Store && Each.Exact && isGenericPointer(*Store->getValueOperand())) {
      Pointers.insert(Each.Bytes);
      HoldsCandidate |= Candidates.contains(*Store->getValueOperand());
    }
  }
}

SmallVector<ByteRange> PassedSlot::wordsOf(ArrayRef<ByteRange> Ranges) const {
  SmallVector<ByteRange> Words;
  for (ByteRange Rest : Ranges)
    for (; !Rest.empty(); Rest.Begin = Words.back().End) {
      auto Edge = WriteEdges.upper_bound(Rest.Begin);
      int64_t End =
          Edge == WriteEdges.end() ? Rest.End : std::min(*Edge, Rest.End);
      int64_t Size = std::min(commonAlignment(Granularity, Rest.Begin).value(),
                              bit_floor<uint64_t>(End - Rest.Begin));
      Words.push_back({Rest.Begin, Rest.Begin + Size});
    }
  return Words;
}

/// Returns the bytes that the call reads and writes through `Operand`, if the
/// callee could work on a copy of its own instead. That needs a slot that has
/// not escaped and, if the call writes to it, no second argument that points
/// into it.
static std::optional<CallModRef> modRefOf(Use &Operand,
                                          const PassedSlot &Passed) {
  CallModRef Found;
  bool Writes = false, IsShared = false;
  for (const Access *Each :
       Passed.ByCall.lookup(cast<Instruction>(Operand.getUser()))) {
    Writes |= Each->mayWrite();
    if (Each->Operand != &Operand)
      IsShared = true;
    else if (Each->Kind == Access::Read)
      Found.Read = Each;
    else
      Found.Written = Each->Bytes;
  }
  if (Passed.Escapes || !Found.Read ||
      Found.Read->Pointer.Offsets.size() != 1 ||
      (Writes ? IsShared : Found.Read->NeedsOriginal))
    return std::nullopt;
  return Found;
}

/// The form in which `Pieces` of the slot's `Bytes` are arguments.
static ArgumentForm formWithWords(const PassedSlot &Passed, ByteRange Bytes,
                                  ArrayRef<ByteRange> Pieces,
                                  ByteRange Written) {
  ArgumentForm Form = {
      .Size = Bytes.size(),
      .CopyAlignment = commonAlignment(Passed.Slot.getAlign(), Bytes.Begin)};
  for (ByteRange Word : Passed.wordsOf(Pieces))
    Form.Words.push_back({Word + ByteRange::at(-Bytes.Begin),
                          Passed.Pointers.contains(Word),
                          Word.overlaps(Written)});
  return Form;
}

ArgumentPlan Planner::byAddress(std::optional<Origin> Source,
                                ArgumentForm Form) {
  if (!Source || !Sources.hasAddress(*Source))
    return {};
  Form.Way = ArgumentForm::ByAddress;
  Form.Alignment = std::min(Source->Alignment, Align(16));
  return {Form, Source};
}

ArgumentPlan Planner::planSlot(Use &Operand, Argument &Param,
                               PassedSlot &Passed) {
  std::optional<CallModRef> Effects = modRefOf(Operand, Passed);
  if (!Effects)
    return {};
  const Access &Read = *Effects->Read;
  int64_t Start = Read.Pointer.Offsets.Begin;
  ByteRange Bytes = Read.Extent & Passed.Contents.bytes();
  Align SlotAlignment = Passed.Slot.getAlign();
  if (Bytes.empty() || Bytes.Begin != Start ||
      (Read.Exact && Bytes != Read.Bytes) ||
      commonAlignment(SlotAlignment, Start) <
          std::min(Read.Alignment, SlotAlignment))
    return {};
  // The change pays only if the callee can remove the copy that it rebuilds.
  auto IsTolerated = [&](ArrayRef<PassedWord> Words) {
    return Param.hasByValAttr() || Copied.toleratesEdits(Param, Words);
  };

  std::optional View = Passed.Contents.view(Bytes, Read.instruction());
  bool FreesCopy =
      Passed.HoldsCandidate ||
      (Passed.Contents.holdsCopy() && !View && !Effects->Written.empty());
  // Passing words gains nothing in optnone code, where SROA does not run.
  if (FreesCopy && Bytes.size() <= MaxBytesInWords && IsTolerated({}) &&
      !Param.getParent()->hasOptNone() &&
      !Passed.Slot.getFunction()->hasOptNone()) {
    ArgumentForm Form = formWithWords(Passed, Bytes, Bytes, Effects->Written);
    Form.Way = ArgumentForm::InWords;
    if (Form.Words.size() <= MaxMembers)
      return {Form};
  }

  if (!View || !Passed.Contents.hasOnlyFixedEdits() ||
      (Param.hasByValAttr() &&
       !Copied.contains(Param.getParent(), Param.getArgNo())))
    return {};
  int64_t EditedBytes = 0;
  for (ByteRange Edited : View->Edited)
    EditedBytes += Edited.size();
  if (EditedBytes > PassedWord::MaxSize * int64_t(MaxEditedWords))
    return {};
  ArgumentForm Form =
      formWithWords(Passed, Bytes, View->Edited, Effects->Written);
  if (Form.Words.size() > MaxEditedWords || !IsTolerated(Form.Words))
    return {};
  return byAddress(View->Source.movedBy(Start), Form);
}

ArgumentPlan Planner::plan(Use &Operand, Argument &Param) {
  auto &Call = *cast<CallInst>(Operand.getUser());
  unsigned Position = Param.getArgNo();
  const AttributeList &Declared = Param.getParent()->getAttributes();
  auto SizeOf = [&](Type *Byval) {
    return Byval ? std::optional(Call.getDataLayout().getTypeAllocSize(Byval))
                 : std::nullopt;
  };
  if (SizeOf(Call.getAttributes().getParamByValType(Position)) !=
          SizeOf(Param.getParamByValType()) ||
      Declared.hasParamAttr(Position, mark::ImmutableParam) ||
      Param.hasStructRetAttr() || Param.hasSwiftErrorAttr() ||
      Param.hasInAllocaAttr() || Param.hasPreallocatedAttr())
    return {};
  if (auto *Slot = dyn_cast<AllocaInst>(getUnderlyingObject(Operand));
      Slot && isGenericPointer(Param))
    return planSlot(Operand, Param,
                    Slots.try_emplace(Slot, *Slot, Walker, Sources, Candidates)
                        .first->second);
  if (!Copied.contains(Param.getParent(), Position))
    return {};
  return byAddress(
      Param.getType()->isAggregateType()
          ? Sources.ofValue(*Operand)
          : Sources.ofPointer(*Operand,
                              Call.getParamAlign(Position).valueOrOne()));
}

std::vector<CallPlan> planCalls(Function &F, const CopiedParams &Copied,
                                ForwardingCandidates &Candidates,
                                PointerWalker &Walker, Origins &Sources) {
  std::vector<CallPlan> Plans;
  Planner Arguments(Copied, Candidates, Walker, Sources);
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    Function *Callee = Call ? redirectableCallee(*Call) : nullptr;
    if (!Callee || isBuiltForDebugging(*Callee))
      continue;
    CallPlan Plan = {Call};
    for (auto [Operand, Param] : zip(Call->args(), Callee->args())) {
      auto [Form, Source] = Arguments.plan(Operand, Param);
      Plan.Form.push_back(Form);
      Plan.Sources.push_back(Source);
    }
    if (any_of(Plan.Form, std::mem_fn(&ArgumentForm::changes)))
      Plans.push_back(std::move(Plan));
  }
  return Plans;
}

} // namespace nvptxopt
