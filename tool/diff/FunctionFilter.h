#ifndef NVPTX_OPT_TOOL_DIFF_FUNCTIONFILTER_H
#define NVPTX_OPT_TOOL_DIFF_FUNCTIONFILTER_H

#include "tool/diff/Comparison.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/GlobPattern.h"

namespace nvptxopt::diff {

/// For _ZN2ns1fIiEEvv: that, `void ns::f<int>()`, `ns::f<int>`, `ns::f`, `f`.
/// Other symbols have only the first two.
std::vector<std::string> spellings(const std::string &Symbol);

/// --diff-functions. Without patterns, everything passes.
class FunctionFilter {
public:
  /// The patterns must outlive the filter.
  explicit FunctionFilter(llvm::ArrayRef<std::string> Patterns);

  bool matches(llvm::StringRef Symbol);
  /// Keeps the matching functions, and the entities that concern them.
  void narrow(Comparison &Changes);
  /// The patterns that nothing has matched so far.
  std::vector<llvm::StringRef> unmatched() const;

private:
  struct Pattern {
    llvm::StringRef Text;
    std::optional<llvm::GlobPattern> Glob;
    bool Matched = false;
  };

  std::vector<Pattern> Patterns;
  llvm::StringMap<bool> Verdicts;
};

} // namespace nvptxopt::diff

#endif
