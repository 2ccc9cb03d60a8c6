#include "tool/driver/Diagnostics.h"
#include "tool/support/Printable.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace nvptxopt {

static void printText(raw_ostream &Log, StringRef Text) {
  // Terminals also obey U+0080 to U+009F, whose UTF-8 starts with this byte.
  constexpr char Latin1Lead = '\xc2';
  std::string Safe;
  for (auto [Index, Letter] : enumerate(Text))
    if (Letter == '\n' || Letter == '\t')
      Safe += Letter;
    else if (Index && Text[Index - 1] == Latin1Lead && (Letter & 0xe0) == 0x80)
      Safe.replace(Safe.size() - 1, 1, "\\C2\\" + toHex(uint8_t(Letter)));
    else
      Safe += printable(Twine(Letter));
  Log << Safe;
}

void printMessage(raw_ostream &Log, const Message &Said) {
  printText(Log,
            Said.Location.empty() ? "nvptx-opt" : printable(Said.Location));
  Log << ": ";
  constexpr HighlightColor Colors[] = {
      HighlightColor::Error, HighlightColor::Warning, HighlightColor::Remark,
      HighlightColor::Note};
  bool Plain = std::getenv("NO_COLOR");
  WithColor(Log, Colors[Said.Severity],
            Plain ? ColorMode::Disable : ColorMode::Auto)
      << LLVMContext::getDiagnosticMessagePrefix(Said.Severity) << ": ";
  printText(Log, StringRef(Said.Text).rtrim());
  Log << '\n';
}

static std::optional<Regex> filterFor(StringRef Pattern) {
  return Pattern.empty() ? std::nullopt : std::optional(Regex(Pattern));
}

DiagnosticLog::DiagnosticLog(const Config &Settings, raw_ostream &Log)
    : Log(Log), Warnings(Settings.Warnings),
      Passed(filterFor(Settings.Remarks.Passed)),
      Missed(filterFor(Settings.Remarks.Missed)),
      Analysis(filterFor(Settings.Remarks.Analysis)),
      WantsAnyPass(Passed || Missed || Analysis ||
                   !Settings.Diff.Passes.empty() ||
                   (Settings.Diff.enabled() && Settings.Pipeline)) {}

void DiagnosticLog::report(Message Said) {
  if (Said.Severity == DS_Warning && Warnings == WarningPolicy::Hide)
    return;
  if (Said.Severity == DS_Warning && Warnings == WarningPolicy::Fail)
    Said.Severity = DS_Error;
  Failed |= Said.Severity == DS_Error;
  // Some checks run twice, and inlining multiplies what they find.
  if (Said.Severity != DS_Remark &&
      !Printed.insert(Said.Location + Said.Text).second)
    return;
  printMessage(Log, Said);
  if (Said.Severity == DS_Error && OnError)
    OnError(Said);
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
