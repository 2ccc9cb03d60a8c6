#ifndef NVPTX_OPT_TOOL_FUZZ_HARNESS_PROPERTIES_H
#define NVPTX_OPT_TOOL_FUZZ_HARNESS_PROPERTIES_H

#include "tool/fuzz/generator/Generator.h"
#include "tool/fuzz/harness/Case.h"
#include "tool/fuzz/oracle/Oracle.h"

#include "llvm/ADT/StringRef.h"

#include <array>
#include <bitset>
#include <optional>

namespace nvptxopt::fuzz {

enum class Property {
  NoCrash,
  Ends,
  Accepted,
  SameValues,
  SecondRunIdle,
  SameBytes,
  Assembles,
  SameOnGpu
};

struct Checks {
  /// The input is known to be legal and defined, so it must be accepted, and
  /// its values count.
  bool Defined = true;
  /// Adds the slow properties: the tool's own output as input, and the same
  /// bytes with -j1 and -j2.
  bool Thorough = false;
  /// Runs ptxas, if it is on the PATH, with `Thorough` and on PTX that could
  /// not be judged.
  bool Assemble = false;
  bool OnGpu = false;
  /// After this long, a worker counts the case as a hang.
  unsigned Seconds = 30;
  bool RunsPassesTwice = true;
  /// After a wrong value, looks for the first step that gives it.
  bool NamesStep = false;
  /// Runs the module's `main`, which must return 0, in place of its kernels.
  bool RunsMain = false;
  /// A kernel that insists on a size of block gets that.
  unsigned Threads = ThreadsPerBlock, Blocks = fuzz::Blocks;

  /// The options of nvptx-fuzz that say what the input is and how it is run.
  std::vector<std::string> inputOptions() const;
};

/// Plain data, so that it can cross from one process to another.
struct Report {
  std::optional<Property> Broken;
  /// Empty if the oracle was not asked.
  std::optional<oracle::Verdict> Verdict;
  bool Compiled = false, Assembled = false, RanOnGpu = false;
  /// The passes that changed the module, by position in registeredPasses().
  std::bitset<128> Fired;
  /// What went wrong, or else why the oracle could not judge.
  std::array<char, 512> Detail{};

  void setDetail(llvm::StringRef Text);
  void fail(Property Which, llvm::StringRef Text);
  /// The broken property and the detail; empty if all held.
  std::string finding() const;
  /// The same without names and numbers, to tell one kind of finding from
  /// another.
  std::string signature() const;
};

/// Checks the properties in this process, up to the first that is broken.
Report check(const Case &Subject, const Checks &Which);

} // namespace nvptxopt::fuzz

#endif
