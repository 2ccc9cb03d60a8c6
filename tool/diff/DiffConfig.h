#ifndef NVPTX_OPT_TOOL_DIFF_DIFFCONFIG_H
#define NVPTX_OPT_TOOL_DIFF_DIFFCONFIG_H

#include <string>
#include <vector>

namespace nvptxopt {

/// The --diff options.
struct DiffConfig {
  bool Unified = false;
  std::string Directory;
  std::string HtmlFile;
  /// The only folders from which the page may show source text.
  std::vector<std::string> SourceFolders;
  /// Pass names, "default" or "all". Empty means "default".
  std::vector<std::string> Passes;
  /// Symbols, demangled names or globs. Empty means the whole module.
  std::vector<std::string> Functions;

  bool enabled() const {
    return Unified || writesFiles() || !Passes.empty() || !Functions.empty();
  }
  bool writesFiles() const { return !Directory.empty() || !HtmlFile.empty(); }
  /// A list of passes or functions alone implies --diff.
  bool printsDiff() const { return Unified || !writesFiles(); }
};

} // namespace nvptxopt

#endif
