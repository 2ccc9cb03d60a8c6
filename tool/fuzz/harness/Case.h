#ifndef NVPTX_OPT_TOOL_FUZZ_HARNESS_CASE_H
#define NVPTX_OPT_TOOL_FUZZ_HARNESS_CASE_H

#include "tool/fuzz/generator/Choices.h"

#include <optional>
#include <string>
#include <vector>

namespace nvptxopt::fuzz {

/// One run of the tool.
struct Case {
  std::string IR;
  /// Separated by spaces.
  std::string Flags;

  /// As a file: the IR, with the flags in a comment that starts with `FLAGS:`.
  std::string text() const;
  static Case fromText(const std::string &Text);
};

/// A target, and the default pipeline at some level or passes in random order.
std::string generateFlags(Choices &Dice);

/// What the user fixes of each generated case.
struct Recipe {
  /// In place of the generated flags.
  std::optional<std::string> Flags;
  /// After them, with a space before each.
  std::string MoreFlags;
  /// The generator's features to leave out.
  std::vector<std::string> Without;
};

/// The module suits the flags.
Case generateCase(Choices Dice, const Recipe &Fixed = {});

} // namespace nvptxopt::fuzz

#endif
