// Tests that are one .ll file, which llvm-reduce or a bug report can take as it
// is. docs/contributing.md lists the comments that such a file may hold.

#ifndef NVPTX_OPT_TESTS_SUPPORT_IRFILE_H
#define NVPTX_OPT_TESTS_SUPPORT_IRFILE_H

#include "tests/support/Tool.h"

namespace nvptxopt::test {

/// Runs the executable on the file with its own flags and `MoreFlags`, and says
/// whether all that its comments ask for holds.
testing::AssertionResult holds(const std::string &Path,
                               const Arguments &MoreFlags = {});

/// The .ll files below a folder of tests/, by their paths from there.
std::vector<std::string> irFilesIn(const std::string &Folder);
std::string testPath(const std::string &Relative);

/// A name for a parameterised test, made of a path's letters and digits.
std::string testName(const testing::TestParamInfo<std::string> &Info);

} // namespace nvptxopt::test

#endif
