// What is done to a case's module before the tool sees it.

#ifndef NVPTX_OPT_TOOL_FUZZ_HARNESS_MODULES_H
#define NVPTX_OPT_TOOL_FUZZ_HARNESS_MODULES_H

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace nvptxopt::fuzz {

/// Makes two modules that mean the same as one, if a function has the attribute
/// "oracle.module"; any other is returned as it is. A case stays one module, so
/// that the oracle needs no linker and llvm-reduce can shrink it.
///
/// Functions with the attribute go to the second module, and what is internal,
/// inline or weak goes to each module that uses it. With the value "second", a
/// weak function becomes strong, and overrides one in the first module that
/// traps. With "available", the first module keeps a copy for inlining.
llvm::Expected<std::vector<std::string>> splitModules(const std::string &IR);

constexpr const char *MainKernel = "nvptx_fuzz_main";

/// Adds `MainKernel`, which stores the result of `int main()` through its one
/// parameter, unless the module has it already.
llvm::Expected<std::string> addMainKernel(const std::string &IR);

} // namespace nvptxopt::fuzz

#endif
