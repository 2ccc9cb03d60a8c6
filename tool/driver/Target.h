#ifndef NVPTX_OPT_TOOL_DRIVER_TARGET_H
#define NVPTX_OPT_TOOL_DRIVER_TARGET_H

#include "tool/driver/Job.h"

#include "llvm/Support/Error.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace nvptxopt {

/// Registers the NVPTX back end and llc's options, once.
void initializeLlvm();

/// Refuses a triple, CPU or feature on the command line that LLVM lacks.
llvm::Error checkTargetFlags(const Config &Settings);

/// Flags win; otherwise the module's attributes; otherwise the default.
llvm::Expected<GpuTarget> chooseTarget(const Config &Settings,
                                       const llvm::Module &M);

/// The machine that llc would make for the module's triple and data layout.
/// The program's own is shared between the stages, since making one takes a
/// tenth of a small run. Each piece gets a new one: a machine serves one
/// thread, and numbers the calls that it has generated.
std::shared_ptr<llvm::TargetMachine>
machineFor(const Job &Work, const llvm::Module &M, unsigned Ptx);

} // namespace nvptxopt

#endif
