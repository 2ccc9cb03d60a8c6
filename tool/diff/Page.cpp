// The data's layout is described at the top of page/model.js.

#include "tool/diff/Page.h"
#include "tool/diff/LineCounter.h"
#include "tool/ptx/Module.h"

#include "llvm/Support/JSON.h"

using namespace llvm;

namespace nvptxopt::diff {

constexpr StringLiteral PageTemplate =
#include "PageTemplate.inc"
    ;

class Page::StepWriter {
public:
  StepWriter(Page &Owner, const Step &S, json::OStream &Json)
      : Owner(Owner), S(S), Json(Json) {
    for (const Remark &R : S.Remarks) {
      if (R.NewLine)
        OnNewLine[*R.NewLine].push_back(&R);
      else if (R.OldLine)
        OnOldLine[*R.OldLine].push_back(&R);
    }
  }

  void sections(bool All) {
    for (const Section &Part : S.Changes.Sections)
      if (All || Part.changed() ||
          any_of(Part.Rows, [&](Row R) { return !remarks(R).empty(); }))
        Json.object([&] { section(Part); });
  }

  void unplacedRemarks() {
    for (const Remark &R : S.Remarks)
      if (!R.NewLine && !R.OldLine)
        note(0, R.Kind, R.Message);
  }

private:
  SmallVector<const Remark *, 1> remarks(Row R) const {
    SmallVector<const Remark *, 1> Found;
    if (R.hasOld())
      append_range(Found, OnOldLine.lookup(R.Old));
    if (R.hasNew())
      append_range(Found, OnNewLine.lookup(R.New));
    return Found;
  }

  /// The symbols whose own lines name each attribute group and metadata node.
  using SlotUsers = DenseMap<Slot, SmallVector<unsigned, 1>>;

  const SlotUsers &usersIn(Side Of) {
    std::optional<SlotUsers> &Found = Users[int(Of)];
    if (Found)
      return *Found;
    Found.emplace();
    for (const Entity &E : snapshot(Of).Entities) {
      if (!E.Key.starts_with("@"))
        continue;
      unsigned User = Owner.Figures.indexOf(E.Symbol);
      for (const Line &L : snapshot(Of).lines(E))
        for (Slot Used : make_filter_range(L.Slots, std::not_fn(isLocal)))
          if (auto &List = (*Found)[Used]; List.empty() || List.back() != User)
            List.push_back(User);
    }
    return *Found;
  }

  /// Adds the symbol that `E` is, or those that use it or that it annotates.
  void addConcerned(Side Of, const Entity &E,
                    SmallSetVector<unsigned, 4> &About) {
    if (E.Key.starts_with("@")) {
      About.insert(Owner.Figures.indexOf(E.Symbol));
      return;
    }
    if (E.Number)
      About.insert_range(usersIn(Of).lookup(*E.Number));
    StringRef Text = snapshot(Of).head(E).Text;
    if (E.Kind == EntityKind::Metadata && Text.contains('@'))
      for (const Token &Word : tokenize(Text))
        if (Word.Text.starts_with("@"))
          About.insert(Owner.Figures.indexOf(Word.Text.drop_front().trim('"')));
  }

  const Snapshot &snapshot(Side Of) const {
    return Of == Side::Old ? S.Changes.Old : S.Changes.New;
  }

  void section(const Section &Part) {
    const Entity &E = Part.entity();
    Json.attribute("title", Owner.intern(S.Changes.title(Part)));
    Json.attribute("isFunction", E.Kind == EntityKind::Function);
    SmallSetVector<unsigned, 4> About;
    if (Part.New)
      addConcerned(Side::New, *Part.New, About);
    if (Part.Old)
      addConcerned(Side::Old, *Part.Old, About);
    Json.attribute("about", json::Array(About));
    Json.attribute("old", Part.Rows.front().Old + 1);
    Json.attribute("new", Part.Rows.front().New + 1);
    Json.attributeArray("rows", [&] {
      for (Row R : Part.Rows) {
        Json.value(int(R.Kind));
        if (R.hasOld())
          Json.value(Owner.intern(S.Changes.Old.Lines[R.Old].Text));
        if (R.hasNew())
          Json.value(Owner.intern(S.Changes.New.Lines[R.New].Text));
      }
    });
    Json.attributeArray("marks", [&] { marks(Part); });
    Json.attributeArray("notes", [&] { notes(Part); });
  }

  void marks(const Section &Part) {
    for (Row R : Part.Rows) {
      if (R.Kind != RowKind::Edited)
        continue;
      auto [InOld, InNew] = S.Changes.editedTokens(Part, R);
      ranges(InOld);
      ranges(InNew);
    }
  }

  void ranges(const Ranges &Marked) {
    Json.array([&] {
      for (auto [Begin, End] : Marked) {
        Json.value(Begin);
        Json.value(End);
      }
    });
  }

  void notes(const Section &Part) {
    for (auto [Index, R] : enumerate(Part.Rows)) {
      if (R.Kind == RowKind::Edited)
        if (std::string Change = S.Changes.attributeChange(R); !Change.empty())
          note(Index, "attributes", Change);
      for (const Remark *Said : remarks(R))
        note(Index, Said->Kind, Said->Message);
    }
  }

  void note(size_t RowIndex, StringRef Kind, StringRef Text) {
    Json.value(json::Array{RowIndex, Kind, Owner.intern(Text)});
  }

  Page &Owner;
  const Step &S;
  json::OStream &Json;
  DenseMap<unsigned, SmallVector<const Remark *, 1>> OnOldLine, OnNewLine;
  std::optional<SlotUsers> Users[2];
};

unsigned Page::intern(StringRef Text) {
  auto [Entry, IsNew] = TextIndex.try_emplace(Text, Texts.size());
  if (IsNew)
    Texts.push_back(Entry->first());
  return Entry->second;
}

void Page::add(const Step &S, bool IsInput) {
  raw_string_ostream Out(Steps.emplace_back());
  Out.SetBuffered();
  json::OStream Json(Out);
  StepWriter Writer(*this, S, Json);
  Json.object([&] {
    Json.attribute("number", S.Number);
    Json.attribute("pass", intern(S.Pass));
    Json.attribute("scope", intern(S.Scope));
    Json.attribute("listing", IsInput);
    Json.attribute("began", S.Began);
    Json.attribute("ended", S.Ended);
    Json.attributeArray("notes", [&] { Writer.unplacedRemarks(); });
    Json.attributeArray("sections", [&] { Writer.sections(IsInput); });
  });
  Out.flush();
}

void Page::addInput(const Step &S) { add(S, /*IsInput=*/true); }

void Page::addStep(const Step &S) { add(S, /*IsInput=*/false); }

void Page::addError(StringRef Pass, StringRef Text) {
  Errors.insert({intern(Pass), intern(Text)});
}

void Page::writeFunctionsOfPtx(json::OStream &Json, StringRef Ptx) {
  ptx::Module Model(Ptx);
  LineCounter Counter(Ptx);
  for (const ptx::Function &F : Model.Functions)
    if (F.Body)
      Json.value(json::Array{Figures.indexOf(F.Name),
                             Counter.linesOf(F.Name).first,
                             Counter.linesOf(*F.Body).second});
}

void Page::writeFinal(json::OStream &Json, const Trace &Lines) {
  Json.attributeArray("functions", [&] {
    for (const Entity &E : Lines.Ir->Entities) {
      if (!Lines.Ir->head(E).Text.starts_with("define ") ||
          !Filter.matches(E.Symbol))
        continue;
      Json.array([&] {
        Json.value(Figures.indexOf(E.Symbol));
        Json.value(E.Begin + 1);
        for (const Line &L : Lines.Ir->lines(E))
          Json.value(intern(L.Text));
      });
    }
  });
  Json.attributeArray("places", [&] {
    for (const auto &[IrLine, Places] : Lines.Places)
      for (auto [File, SourceLine] : Places)
        for (unsigned Number : {IrLine, File, SourceLine})
          Json.value(Number);
  });
  Json.attributeArray("origins", [&] {
    for (auto [PtxLine, IrLine] : Lines.Origins)
      for (unsigned Number : {PtxLine, IrLine})
        Json.value(Number);
  });
  Json.attributeArray("files", [&] {
    for (const SourceFile &File : Lines.Files) {
      json::Object Entry{{"name", intern(File.Name)}};
      if (Expected<std::string> Text = Sources.read(File))
        Entry["text"] = intern(*Text);
      else
        Entry["excuse"] = intern(toString(Text.takeError()));
      Json.value(std::move(Entry));
    }
  });
}

void Page::writeSymbols(json::OStream &Json) {
  for (const Ledger::Symbol &Symbol : Figures.symbols()) {
    json::Array Names;
    bool IsChosen = !Symbol.IsFunction;
    for (const std::string &Name : Symbol.Names) {
      json::Array Spelt;
      for (const std::string &Spelling : spellings(Name))
        Spelt.push_back(intern(Spelling));
      Names.push_back(std::move(Spelt));
      IsChosen = IsChosen || Filter.matches(Name);
    }
    Json.value(json::Array{std::move(Names), int(Symbol.IsFunction),
                           int(Symbol.IsKernel), int(IsChosen)});
  }
}

void Page::writeHistory(json::OStream &Json) {
  Figures.position();
  for (const auto &[Symbol, Facts] : Figures.history())
    Json.value(
        json::Array{Symbol, json::Array(Facts.Uses), Facts.Figures.LocalBytes,
                    Facts.Figures.GenericAccesses, Facts.Figures.Instructions});
}

/// Without '<', no text can end the script element that holds the data.
static void writeAsScriptData(raw_ostream &Out, StringRef Json) {
  for (size_t At; (At = Json.find('<')) != StringRef::npos;) {
    Out << Json.take_front(At) << "\\u003c";
    Json = Json.drop_front(At + 1);
  }
  Out << Json;
}

void Page::write(raw_ostream &Out, const Outcome &Result) {
  std::string Data;
  raw_string_ostream DataStream(Data);
  DataStream.SetBuffered();
  json::OStream Json(DataStream);
  Json.object([&] {
    Json.attribute("title", intern(Title));
    Json.attribute("failed", Result.Failed);
    Json.attributeArray("errors", [&] {
      for (auto [Pass, Text] : Errors)
        Json.value(json::Array{Pass, Text});
    });
    if (Final && !Result.Ptx.empty()) {
      Final->link(Result.Ptx, Result.Generate);
      Json.attributeObject("final", [&] {
        Json.attribute("ptx", intern(Result.Ptx));
        Json.attribute("report", intern(Result.Report));
        Json.attributeArray("ptxFunctions",
                            [&] { writeFunctionsOfPtx(Json, Result.Ptx); });
        writeFinal(Json, *Final);
      });
    }
    Json.attributeArray("symbols", [&] { writeSymbols(Json); });
    Json.attributeArray("history", [&] { writeHistory(Json); });
    Json.attributeArray("steps", [&] {
      for (const std::string &Written : Steps)
        Json.rawValue(Written);
    });
    Json.attributeArray("texts", [&] {
      for (StringRef Text : Texts)
        Json.value(json::isUTF8(Text) ? json::Value(Text)
                                      : json::Value(json::fixUTF8(Text)));
    });
  });
  DataStream.flush();

  auto [Head, Tail] = PageTemplate.split("{{data}}");
  Out << Head;
  writeAsScriptData(Out, Data);
  Out << Tail;
}

} // namespace nvptxopt::diff
