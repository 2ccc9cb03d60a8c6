#include "tool/driver/Diagnostics.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace nvptxopt {

void printMessage(raw_ostream &Log, const Message &Said) {
  Log << (Said.Location.empty() ? "nvptx-opt" : Said.Location) << ": ";
  constexpr HighlightColor Colors[] = {
      HighlightColor::Error, HighlightColor::Warning, HighlightColor::Remark,
      HighlightColor::Note};
  bool Plain = std::getenv("NO_COLOR");
  WithColor(Log, Colors[Said.Severity],
            Plain ? ColorMode::Disable : ColorMode::Auto)
      << LLVMContext::getDiagnosticMessagePrefix(Said.Severity) << ": ";
  Log << StringRef(Said.Text).rtrim() << '\n';
}

static std::optional<Regex> filterFor(StringRef Pattern) {
  return Pattern.empty() ? std::nullopt : std::optional(Regex(Pattern));
}

DiagnosticLog::DiagnosticLog(const Config &Settings, raw_ostream &Log)
    : Log(Log), Passed(filterFor(Settings.Remarks.Passed)),
      Missed(filterFor(Settings.Remarks.Missed)),
      Analysis(filterFor(Settings.Remarks.Analysis)),
      WantsAnyPass(Passed || Missed || Analysis ||
                   !Settings.Diff.Passes.empty() ||
                   (Settings.Diff.enabled() && Settings.Pipeline)) {}

void DiagnosticLog::report(const Message &Said) {
  Failed |= Said.Severity == DS_Error;
  // Some checks run twice, and inlining multiplies what they find.
  if (Said.Severity == DS_Remark ||
      Printed.insert(Said.Location + Said.Text).second)
    printMessage(Log, Said);
}

bool DiagnosticLog::handleDiagnostics(const DiagnosticInfo &Info) {
  const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info);
  if (!Remark || Info.getSeverity() != DS_Remark) {
    report(messageFor(Info));
    return true;
  }
  for (const RemarkListener &Listener : Listeners)
    if (Listener.Wants(Remark->getPassName()))
      Listener.Take(*Remark);
  const Filter &Wanted = Remark->isPassed()   ? Passed
                         : Remark->isMissed() ? Missed
                                              : Analysis;
  if (Wanted && Wanted->match(Remark->getPassName()))
    report(messageFor(Info));
  return true;
}

bool DiagnosticLog::wants(const Filter &Wanted, StringRef PassName) const {
  return (Wanted && Wanted->match(PassName)) ||
         any_of(Listeners, [&](const RemarkListener &Listener) {
           return Listener.Wants(PassName);
         });
}

bool DiagnosticLog::isPassedOptRemarkEnabled(StringRef PassName) const {
  return wants(Passed, PassName);
}

bool DiagnosticLog::isMissedOptRemarkEnabled(StringRef PassName) const {
  return wants(Missed, PassName);
}

bool DiagnosticLog::isAnalysisRemarkEnabled(StringRef PassName) const {
  return Analysis && Analysis->match(PassName);
}

} // namespace nvptxopt
