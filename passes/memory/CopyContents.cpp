#include "passes/memory/CopyContents.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace nvptxopt {

/// These keep the analysis linear. Beyond them, bytes count as edited.
static constexpr size_t MaxBlocksSearched = 512;
static constexpr size_t MaxOverlapsPerWrite = 64;
static constexpr size_t MaxEditsPerView = 64;

CopyContents::CopyContents(AllocaInst &Slot, const PointerUses &Uses,
                           Origins &Sources)
    : Layout(Slot.getDataLayout()), Order(Sources.Order),
      Whole(ByteRange::first(sizeOfObject(Slot).value_or(0))),
      BlocksLeft(4 * MaxBlocksSearched * Uses.Accesses.size()) {
  SmallVector<std::pair<ByteRange, Write>> Writes;
  for (const Access &Each : Uses.Accesses) {
    if (Each.Kind != Access::Write || !Each.Bytes.overlaps(Whole))
      continue;
    std::optional Source = Sources.ofWrite(Each, Slot);
    HoldsCopy |= Source.has_value();
    HasOnlyFixedEdits &= Source || Each.Exact || Each.InCallee;
    Writes.push_back(
        {Each.Bytes & Whole, {&Each.instruction(), Source, Each.Exact}});
  }
  if (!HoldsCopy)
    return;

  for (int64_t Edge : {Whole.Begin, Whole.End})
    Segments[Edge];
  for (auto &[Bytes, Each] : Writes)
    for (int64_t Edge : {Bytes.Begin, Bytes.End})
      Segments[Edge];
  size_t Budget = MaxOverlapsPerWrite * (Writes.size() + Segments.size());
  for (auto &[Bytes, Each] : Writes) {
    size_t Cost =
        std::distance(Segments.find(Bytes.Begin), Segments.find(Bytes.End));
    if (Cost > Budget) {
      HoldsCopy = false;
      return;
    }
    Budget -= Cost;
    addWrite(Bytes, Each);
  }
  for (const Access &Each : Uses.Accesses)
    if (Each.Kind == Access::Escape)
      addEscape(Each.instruction());
}

void CopyContents::addWrite(ByteRange Bytes, const Write &Added) {
  for (auto Entry = Segments.find(Bytes.Begin); Entry->first != Bytes.End;
       ++Entry) {
    Segment &Part = Entry->second;
    if (Part.Writes.empty())
      Part.Common = Added.Source;
    else if (Part.Common != Added.Source)
      Part.Common.reset();
    Part.HoldsCopy |= Added.Source.has_value();
    auto &InBlock = Part.Writes[Added.At->getParent()];
    InBlock.insert(partition_point(InBlock,
                                   [&](const Write &Other) {
                                     return Order.comesBefore(*Other.At,
                                                              *Added.At);
                                   }),
                   Added);
  }
}

/// From an escape onwards, anything may write to the slot at any time.
void CopyContents::addEscape(Instruction &At) {
  HasOnlyFixedEdits = false;
  Instruction *&First = FirstEscape[At.getParent()];
  if (!First || Order.comesBefore(At, *First))
    First = &At;
  SmallVector<BasicBlock *> Pending(successors(At.getParent()));
  while (!Pending.empty())
    if (BasicBlock *Next = Pending.pop_back_val();
        AfterEscape.insert(Next).second)
      append_range(Pending, successors(Next));
}

bool CopyContents::hasEscaped(Instruction &At) const {
  Instruction *First = FirstEscape.lookup(At.getParent());
  return AfterEscape.contains(At.getParent()) ||
         (First && !Order.comesBefore(At, *First));
}

/// Goes back through a block from `Limit`, or from its end. Returns whether the
/// search stops there.
bool CopyContents::meetWrites(const Segment &Part, BasicBlock &Block,
                              Instruction *Limit, State &Found) {
  auto Entry = Part.Writes.find(&Block);
  if (Entry == Part.Writes.end())
    return false;
  ArrayRef<Write> Writes = Entry->second;
  if (Limit)
    Writes = {Writes.begin(), partition_point(Writes, [&](const Write &Each) {
                return !Order.comesBefore(*Limit, *Each.At);
              })};
  for (const Write &Each : reverse(Writes)) {
    // A call may write before it reads.
    Found.Edited |= !Each.Source || Each.At == Limit ||
                    (Found.Source && Found.Source != Each.Source);
    if (Found.Edited)
      return true;
    Align Before = Found.Source.value_or(*Each.Source).Alignment;
    Found.Source = Each.Source;
    Found.Source->Alignment = std::min(Before, Each.Source->Alignment);
    if (Each.Exact)
      return true;
  }
  return false;
}

/// Joins the writes that reach `At`. A source that is an instruction is safe to
/// use if the last write on every path copies from it: the instruction
/// dominates those writes, so it cannot have run again since.
CopyContents::State CopyContents::stateAt(const Segment &Part, ByteRange Bytes,
                                          Instruction &At) {
  if (Part.Writes.empty())
    return {.MayBeUnwritten = true};
  if (!Part.HoldsCopy)
    return {.Edited = true};
  if (Part.Common && Part.Common->readable(Layout).contains(Bytes))
    return {.Source = Part.Common};

  State Found;
  SmallVector<BasicBlock *> Pending;
  SmallPtrSet<BasicBlock *, 16> Seen;
  auto Search = [&](BasicBlock &Block, Instruction *Limit) {
    if (meetWrites(Part, Block, Limit, Found))
      return;
    Found.MayBeUnwritten |= Block.isEntryBlock();
    for (BasicBlock *Before : predecessors(&Block))
      if (Seen.insert(Before).second)
        Pending.push_back(Before);
    Found.Edited |= Seen.size() > std::min(MaxBlocksSearched, BlocksLeft);
  };
  Search(*At.getParent(), &At);
  while (!Pending.empty() && !Found.Edited)
    Search(*Pending.pop_back_val(), nullptr);
  BlocksLeft -= std::min<size_t>(BlocksLeft, Seen.size());
  return Found;
}

std::optional<CopyView> CopyContents::view(ByteRange Bytes, Instruction &At) {
  Bytes = Bytes & Whole;
  if (!HoldsCopy || Bytes.empty() || hasEscaped(At))
    return std::nullopt;

  SmallVector<std::pair<ByteRange, State>> Parts;
  std::optional<Origin> Longest;
  int64_t Run = 0, LongestRun = 0;
  size_t Edits = 0;
  for (auto Entry = std::prev(Segments.upper_bound(Bytes.Begin));
       Entry->first < Bytes.End; ++Entry) {
    ByteRange Part = ByteRange{Entry->first, std::next(Entry)->first} & Bytes;
    State Found = stateAt(Entry->second, Part, At);
    if (Found.Edited && ++Edits > MaxEditsPerView)
      return std::nullopt;
    if (Found.Edited)
      Found.Source.reset();
    bool Continues =
        !Parts.empty() && Parts.back().second.Source == Found.Source;
    Run = Part.size() + (Continues ? Run : 0);
    if (Found.Source && Run > LongestRun)
      std::tie(Longest, LongestRun) = std::pair(Found.Source, Run);
    Parts.push_back({Part, Found});
  }
  if (!Longest)
    return std::nullopt;

  // Bytes that were never written are undefined, so any readable ones will do.
  CopyView View = {*Longest};
  ByteRange Readable = Longest->readable(Layout);
  int64_t Copied = 0;
  for (auto &[Part, Found] : Parts)
    if (Found.Edited || (Found.Source && Found.Source != Longest) ||
        ((Found.MayBeUnwritten || !Found.Source) && !Readable.contains(Part)))
      View.Edited.push_back(Part);
    else
      Copied += Part.size();
  return Copied ? std::optional(View) : std::nullopt;
}

SmallVector<ByteRange> without(ByteRange Bytes, ArrayRef<ByteRange> Holes) {
  assert(is_sorted(Holes) && "the holes must be in ascending order");
  SmallVector<ByteRange> Parts;
  for (ByteRange Hole : Holes) {
    if (Bytes.Begin < Hole.Begin)
      Parts.push_back({Bytes.Begin, Hole.Begin});
    Bytes.Begin = Hole.End;
  }
  if (!Bytes.empty())
    Parts.push_back(Bytes);
  return Parts;
}

} // namespace nvptxopt
