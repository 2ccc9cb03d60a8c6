#ifndef NVPTX_OPT_TOOL_DIFF_PAGE_H
#define NVPTX_OPT_TOOL_DIFF_PAGE_H

#include "tool/diff/FunctionFilter.h"
#include "tool/diff/Ledger.h"
#include "tool/diff/Outcome.h"
#include "tool/diff/Step.h"
#include "tool/diff/Trace.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"

namespace nvptxopt::diff {

/// --diff-html: collects the JSON that the scripts in page/ display.
class Page {
public:
  Page(FunctionFilter &Filter, SourceFolders Sources)
      : Filter(Filter), Sources(std::move(Sources)) {}

  /// Lists every section; `S` compares the input with itself.
  void addInput(const Step &S);
  /// Lists the sections that changed or have a remark.
  void addStep(const Step &S);
  /// `Pass` is empty if none was running.
  void addError(llvm::StringRef Pass, llvm::StringRef Text);
  void write(llvm::raw_ostream &Out, const Outcome &Result);

  std::string Title;
  Ledger Figures;
  /// Set once the passes are done, if PTX is to follow.
  std::optional<Trace> Final;

private:
  class StepWriter;

  void add(const Step &S, bool IsInput);
  void writeFunctionsOfPtx(llvm::json::OStream &Json, llvm::StringRef Ptx);
  void writeFinal(llvm::json::OStream &Json, const Trace &Lines);
  void writeSymbols(llvm::json::OStream &Json);
  void writeHistory(llvm::json::OStream &Json);
  /// Most lines occur in many steps, so the page holds each text once.
  unsigned intern(llvm::StringRef Text);

  FunctionFilter &Filter;
  SourceFolders Sources;
  std::vector<std::string> Steps;
  llvm::SetVector<std::pair<unsigned, unsigned>> Errors;
  llvm::StringMap<unsigned> TextIndex;
  std::vector<llvm::StringRef> Texts;
};

} // namespace nvptxopt::diff

#endif
