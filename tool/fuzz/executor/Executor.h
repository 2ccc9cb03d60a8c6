// Runs PTX on the CPU, as the PTX ISA manual describes it. docs/executor.md
// says what is modelled.

#ifndef NVPTX_OPT_TOOL_FUZZ_EXECUTOR_EXECUTOR_H
#define NVPTX_OPT_TOOL_FUZZ_EXECUTOR_EXECUTOR_H

#include "tool/fuzz/machine/Arguments.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace nvptxopt::executor {

using namespace machine;

struct Code;

/// Modules that are linked and decoded. It can be run any number of times, and
/// each run starts from the initial values.
class Program {
public:
  /// An error says what is not supported, or why the modules do not link. An
  /// instruction that is not supported ends only a run that reaches it.
  static llvm::Expected<Program> load(llvm::ArrayRef<std::string> Modules);

  std::vector<std::string> kernels() const;

  /// Runs `Setup.Kernel`, which may also be a device function, or else the
  /// first kernel. Registers and memory that it has not initialised hold bytes
  /// that depend on `Garbage`.
  Outcome run(Arguments Values, const Launch &Setup, uint8_t Garbage) const;
  /// The same, with arguments made for the PTX's own parameters. Each `.ptr`
  /// and each 64-bit integer gets a buffer, unless `Setup.Values` has it.
  Outcome run(const Launch &Setup) const;

private:
  std::shared_ptr<const Code> Loaded;
};

/// Loads and runs. What cannot be loaded is not supported.
Outcome runPtx(llvm::ArrayRef<std::string> Modules, const Launch &Setup);
/// The same, with the bytes that the IR oracle gives a kernel of this
/// signature.
Outcome runPtx(llvm::ArrayRef<std::string> Modules, const Signature &Parameters,
               const Launch &Setup);
/// Runs the C program's `main` in one thread, with `argc` 0. Its status is
/// `Returned`, and its output is `Printed`.
Outcome runPtxMain(llvm::ArrayRef<std::string> Modules,
                   uint64_t Steps = 100'000'000);

} // namespace nvptxopt::executor

#endif
