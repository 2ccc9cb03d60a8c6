#ifndef NVPTX_OPT_TOOL_CLI_OPTIONS_H
#define NVPTX_OPT_TOOL_CLI_OPTIONS_H

#include "tool/cli/CommandLine.h"

namespace nvptxopt {

/// A request, and the choices that are settled once all arguments are read.
struct PartialRequest : Request {
  std::optional<OutputKind> Emit;
  bool Textual = false;
  bool DisableOutput = false;
  std::optional<bool> Relocatable;
  /// An option was given that only llc's callers know.
  bool CalledAsLlc = false;
  /// The options by which rustc is known.
  bool NamesRustTarget = false, ExportsRustSymbols = false;
};

struct Option {
  enum ValueRule {
    /// `-name`, `-name=true` or `-name=false`.
    Flag,
    /// `-name=value` or `-name value`.
    Required,
    /// `-name` or `-name=value`; never takes the next argument.
    Optional
  };

  llvm::StringRef Name;
  ValueRule Rule;
  /// A word such as FILE, or the choices, as in "ll|bc".
  llvm::StringRef ValueName;
  llvm::StringRef Help;
  /// Gets "true" or "false" for a flag. Returns false for a bad value.
  std::function<bool(PartialRequest &, llvm::StringRef)> Apply;
};

struct OptionGroup {
  llvm::StringRef Title;
  std::vector<Option> Options;
};

/// The one table behind parsing, help, the man page and completion.
llvm::ArrayRef<OptionGroup> optionTable();

/// The table's rows for --wrap, llc's callers and rustc.
std::vector<Option> toolchainOptions();

/// Applies -mcpu and its other spellings.
bool addCpus(PartialRequest &R, llvm::StringRef List);

/// Whether LLVM's own option of this name is taken without -mllvm, as in llc.
bool isBackEndOption(llvm::StringRef Name);

/// The name with the dashes that the manual gives it.
std::string spelling(const Option &Entry);

} // namespace nvptxopt

#endif
