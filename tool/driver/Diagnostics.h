#ifndef NVPTX_OPT_TOOL_DRIVER_DIAGNOSTICS_H
#define NVPTX_OPT_TOOL_DRIVER_DIAGNOSTICS_H

#include "passes/support/Diagnostic.h"
#include "tool/driver/Config.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/Regex.h"

namespace nvptxopt {

/// Prints in the style of a compiler. Control characters other than line ends
/// and tabs are spelled out, since names from the input may hold any.
void printMessage(llvm::raw_ostream &Log, const Message &Said);

/// Prints a run's errors and warnings, each once, and the remarks asked for.
class DiagnosticLog : public llvm::DiagnosticHandler {
public:
  struct RemarkListener {
    std::function<bool(llvm::StringRef PassName)> Wants;
    std::function<void(const llvm::DiagnosticInfoOptimizationBase &)> Take;
  };

  DiagnosticLog(const Config &Settings, llvm::raw_ostream &Log);

  void listen(RemarkListener Listener) {
    Listeners.push_back(std::move(Listener));
  }
  void report(Message Said);
  bool failed() const { return Failed; }

  /// Told each error that is printed, if it is set.
  std::function<void(const Message &)> OnError;

  bool handleDiagnostics(const llvm::DiagnosticInfo &Info) override;
  bool isPassedOptRemarkEnabled(llvm::StringRef PassName) const override;
  bool isMissedOptRemarkEnabled(llvm::StringRef PassName) const override;
  bool isAnalysisRemarkEnabled(llvm::StringRef PassName) const override;
  bool isAnyRemarkEnabled() const override { return WantsAnyPass; }

private:
  using Filter = std::optional<llvm::Regex>;
  bool wants(const Filter &Wanted, llvm::StringRef PassName) const;

  llvm::raw_ostream &Log;
  WarningPolicy Warnings;
  Filter Passed, Missed, Analysis;
  /// LLVM's passes ask this first, so listeners to our own cost them nothing.
  bool WantsAnyPass;
  std::vector<RemarkListener> Listeners;
  llvm::StringSet<> Printed;
  bool Failed = false;
};

} // namespace nvptxopt

#endif
