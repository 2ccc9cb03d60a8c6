#include "tool/diff/Recorder.h"
#include "tool/diff/Unified.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <cstdlib>

using namespace llvm;

namespace nvptxopt::diff {

Recorder::Recorder(const DiffConfig &Config, FunctionFilter &Filter, Page *Html,
                   raw_ostream &Log)
    : Config(Config), Filter(Filter), Log(Log), Html(Html) {
  if (Config.Directory.empty())
    return;
  FailedPath = Config.Directory;
  Failure = sys::fs::create_directories(Config.Directory);
}

void Recorder::writeFile(const std::string &Path,
                         function_ref<void(raw_ostream &)> Content) {
  if (Failure)
    return;
  FailedPath = Path;
  raw_fd_ostream Out(Path, Failure);
  if (Failure)
    return;
  Content(Out);
  Out.flush();
  Failure = Out.error();
  Out.clear_error();
}

void Recorder::save(std::shared_ptr<const Snapshot> Shot, const Twine &Label) {
  Last = std::move(Shot);
  LastName = formatv("{0,0+4}-{1}.ll", Saved++, Label.str());
  if (Config.Directory.empty())
    return;
  Files.insert(LastName);
  writeFile(Config.Directory + "/" + LastName,
            [&](raw_ostream &Out) { Out << Last->Text; });
}

void Recorder::recordInput(std::shared_ptr<const Snapshot> Input) {
  save(std::move(Input), "input");
  if (!Html)
    return;
  Comparison Listing(*Last, *Last);
  Filter.narrow(Listing);
  unsigned Position = Html->Figures.position();
  Html->addInput(
      {Saved - 1, "input", "", "", "", Listing, {}, Position, Position});
}

static bool wantsColor(const raw_ostream &Log) {
  return Log.has_colors() && StringRef(std::getenv("NO_COLOR")).empty();
}

void Recorder::record(PassRun &Run) {
  bool SameText =
      Run.Before == Run.After || Run.Before->Text == Run.After->Text;
  if (SameText && !Run.AlwaysListed)
    return;
  // Most passes change nothing, which is not worth a comparison.
  static const Snapshot Nothing("");
  bool Silent = SameText && (Run.Remarks.empty() || !Html);
  bool Shown = !Silent && (Config.printsDiff() || Html);
  Comparison Changes(Shown ? *Run.Before : Nothing,
                     Shown ? *Run.After : Nothing);
  Filter.narrow(Changes);
  placeRemarks(Run.Remarks, Changes.Old, Changes.New);

  // Passes that are not watched may have run since the last step.
  std::string OldName = LastName;
  if (!Last || (Last != Run.Before && Last->Text != Run.Before->Text)) {
    OldName = "before " + Run.Pass;
    if (!Config.Directory.empty()) {
      save(Run.Before, "before-" + Run.Pass);
      OldName = LastName;
    }
  }
  save(Run.After, Run.Pass);

  Step Done{Saved - 1, Run.Pass, Run.Scope,  OldName,
            LastName,  Changes,  Run.Remarks};
  if (Config.printsDiff())
    Log << unifiedDiff(Done, wantsColor(Log));
  if (!Html)
    return;
  Done.Began = Run.Began;
  Done.Ended = Html->Figures.position();
  Html->addStep(Done);
}

void Recorder::warnOfStaleFiles() {
  Regex Numbered("^[0-9]{4,}-.*\\.ll$");
  std::error_code Unreadable;
  for (sys::fs::directory_iterator File(Config.Directory, Unreadable), End;
       File != End && !Unreadable; File.increment(Unreadable)) {
    StringRef Name = sys::path::filename(File->path());
    if (Numbered.match(Name) && !Files.contains(Name)) {
      Log << "nvptx-opt: warning: '" << Config.Directory
          << "' also holds steps of an earlier run; empty it, or name another "
             "--diff-dir\n";
      return;
    }
  }
}

Error Recorder::finish(const Outcome &Result) {
  if (!Config.Directory.empty())
    warnOfStaleFiles();
  if (Html)
    writeFile(Config.HtmlFile,
              [&](raw_ostream &Out) { Html->write(Out, Result); });
  if (Failure)
    return createStringError("cannot write '" + FailedPath +
                             "': " + Failure.message());
  return Error::success();
}

} // namespace nvptxopt::diff
