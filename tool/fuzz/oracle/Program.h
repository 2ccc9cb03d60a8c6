// A module that has been translated for the CPU and compiled.

#ifndef NVPTX_OPT_TOOL_FUZZ_ORACLE_PROGRAM_H
#define NVPTX_OPT_TOOL_FUZZ_ORACLE_PROGRAM_H

#include "tool/fuzz/oracle/Oracle.h"
#include "tool/fuzz/oracle/Signature.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace nvptxopt::oracle {

/// The address of the first function; they are numbered in the module's order.
constexpr Address FirstFunction = 0x1000;

struct Routine {
  std::string Name;
  /// Equal for functions of the same type.
  uint64_t TypeKey = 0;
  /// Null for a declaration.
  void *Code = nullptr;
};

struct Kernel {
  std::string Name;
  Signature Parameters;
  /// The size of a block, if the kernel insists on one.
  std::optional<Dim3> Threads;
  /// Takes the host address of each argument's value.
  void (*Entry)(void *const *) = nullptr;
};

struct Program : Image {
  Semantics Rules = Semantics::Source;
  std::vector<Kernel> Kernels;
  std::vector<Routine> Routines;
  /// The messages of the traps in the code, and the names that it calls.
  std::vector<std::string> Messages;
  std::shared_ptr<void> CodeOwner;

  const Kernel *findKernel(const std::string &Name) const;
};

/// An error says what is not supported. The function `AlsoKernel` can be
/// launched even if it is no kernel.
llvm::Expected<Program> loadProgram(const std::string &IR, Semantics Rules,
                                    const std::string &AlsoKernel);

/// Runs all threads of all blocks. Memory that the kernel has not initialised
/// holds bytes that depend on `Garbage`.
Outcome execute(const Program &Code, const Kernel &Entry, Arguments Values,
                const Launch &Setup, uint8_t Garbage);

/// Runs the changed form of the kernel that the launch names.
using Runner =
    llvm::function_ref<Outcome(Arguments, const Launch &, uint8_t Garbage)>;

/// A runner for IR. A kernel that is gone counts as a trap.
Outcome executeByName(const Program &Code, Arguments Values,
                      const Launch &Setup, uint8_t Garbage);

/// Runs both forms on the same arguments, for `Trials` seeds. Seeds for which
/// the original is undefined are passed over, unless that is all of them.
Comparison compareKernel(const Program &Before, const Kernel &Original,
                         Runner After, Launch Setup, unsigned Trials);

} // namespace nvptxopt::oracle

#endif
