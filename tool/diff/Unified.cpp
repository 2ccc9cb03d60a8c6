#include "tool/diff/Unified.h"
#include "tool/support/Printable.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace nvptxopt::diff {
namespace {

constexpr size_t ContextLines = 3;
constexpr StringRef Plain = "", Bold = "\033[1m", Red = "\033[31m",
                    Green = "\033[32m", Yellow = "\033[33m", Cyan = "\033[36m";

struct Hunk {
  std::string Title;
  std::vector<Row> Rows;
};

class Printer {
public:
  Printer(const Comparison &Changes, bool Colored)
      : Changes(Changes), Colored(Colored) {}

  void line(StringRef Color, const Twine &Content) {
    bool Paint = Colored && !Color.empty();
    Out << (Paint ? Color : "") << Content << (Paint ? "\033[0m\n" : "\n");
  }

  void hunk(const Hunk &H) {
    Row First = H.Rows.front();
    line(Cyan, "@@ -" + range(First.Old, H.Rows, &Row::hasOld) + " +" +
                   range(First.New, H.Rows, &Row::hasNew) + " @@ " + H.Title);
    auto IsSame = [](Row R) { return R.Kind == RowKind::Same; };
    for (ArrayRef<Row> Rest = H.Rows; !Rest.empty();) {
      ArrayRef<Row> Context = Rest.take_while(IsSame);
      for (Row R : Context)
        line(Plain, " " + Changes.New.Lines[R.New].Text);
      ArrayRef<Row> Changed =
          Rest.drop_front(Context.size()).take_until(IsSame);
      changedRows(Changed);
      Rest = Rest.drop_front(Context.size() + Changed.size());
    }
  }

  std::string Text;

private:
  /// Lines count from 1, and an empty range names the line before it.
  static std::string range(unsigned First, ArrayRef<Row> Rows,
                           bool (Row::*Has)() const) {
    size_t Count = count_if(Rows, std::mem_fn(Has));
    return utostr(First + (Count != 0)) + "," + utostr(Count);
  }

  void changedRows(ArrayRef<Row> Rows) {
    for (Row R : Rows)
      if (R.hasOld())
        line(Red, "-" + Changes.Old.Lines[R.Old].Text);
    for (Row R : Rows) {
      if (R.hasNew())
        line(Green, "+" + Changes.New.Lines[R.New].Text);
      if (R.Kind == RowKind::Edited)
        if (std::string Note = Changes.attributeChange(R); !Note.empty())
          line(Yellow, "\\ " + Note);
    }
  }

  const Comparison &Changes;
  bool Colored;
  raw_string_ostream Out{Text};
};

} // namespace

static bool follows(Row Next, Row Last) {
  return Next.Old == Last.Old + Last.hasOld() &&
         Next.New == Last.New + Last.hasNew();
}

/// Adds the section's changed rows and their context. Adjacent one-line
/// entities of a kind share a hunk.
static void addHunks(const Section &S, const std::string &Title,
                     std::vector<Hunk> &Hunks) {
  size_t Next = 0;
  for (auto [Index, Changed] : enumerate(S.Rows)) {
    if (Changed.Kind == RowKind::Same)
      continue;
    Next = std::max(Next, Index - std::min(Index, ContextLines));
    for (; Next < std::min(Index + ContextLines + 1, S.Rows.size()); ++Next) {
      if (Hunks.empty() || !follows(S.Rows[Next], Hunks.back().Rows.back()) ||
          Hunks.back().Title != Title)
        Hunks.push_back({Title});
      Hunks.back().Rows.push_back(S.Rows[Next]);
    }
  }
}

std::string unifiedDiff(const Step &S, bool Colored) {
  std::vector<Hunk> Hunks;
  for (const Section &Part : S.Changes.Sections)
    if (Part.changed())
      addHunks(Part, S.Changes.title(Part), Hunks);
  if (Hunks.empty())
    return "";

  Printer Out(S.Changes, Colored);
  Out.line(Bold, printable("=== step " + Twine(S.Number) + ": " + S.Pass +
                           (S.Scope.empty() ? "" : " on ") + S.Scope));
  MapVector<std::string, unsigned, StringMap<unsigned>> Said;
  for (const Remark &R : S.Remarks)
    ++Said[printable("remark (" + R.Kind + "): @" + R.Symbol + ": " +
                     R.Message)];
  for (const auto &[Text, Times] : Said)
    Out.line(Yellow,
             Text + (Times > 1 ? " (" + utostr(Times) + " times)" : ""));
  Out.line(Bold, "--- " + S.OldName);
  Out.line(Bold, "+++ " + S.NewName);
  for (const Hunk &H : Hunks)
    Out.hunk(H);
  return std::move(Out.Text);
}

} // namespace nvptxopt::diff
