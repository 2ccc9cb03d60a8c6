#ifndef NVPTX_OPT_TOOL_FUZZ_GENERATOR_GENERATOR_H
#define NVPTX_OPT_TOOL_FUZZ_GENERATOR_GENERATOR_H

#include "tool/fuzz/generator/Choices.h"

#include <string>
#include <vector>

namespace nvptxopt::fuzz {

/// For kernels that do not ask for a size with "nvvm.reqntid".
constexpr unsigned ThreadsPerBlock = 4;
constexpr unsigned Blocks = 2;

/// What the flags of a case allow its module to hold.
struct Traits {
  /// No pass of LLVM's runs without our guards, so the module may hold what
  /// LLVM alone gets wrong.
  bool Guarded = true;
  /// Some functions say that they belong to a second module.
  bool TwoModules = false;
  /// The PTX may be linked later, so it must spell each visible alias. It can
  /// do so only for a strong alias of a strong function.
  bool Relocatable = false;
  /// The GPU is sm_80 or newer.
  bool Matrices = true;
  /// Some of `featureNames()`, to leave out.
  std::vector<std::string> Without;

  bool has(const char *Feature) const {
    return !llvm::is_contained(Without, Feature);
  }
};

/// The kinds of statements, and the properties of a whole module.
std::vector<std::string> featureNames();

/// A module, as text, whose kernels are defined and free of races for the
/// launch above and any arguments that the oracle makes up.
std::string generateModule(Choices &Dice, const Traits &Allowed = {});

} // namespace nvptxopt::fuzz

#endif
