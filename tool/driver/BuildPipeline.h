#ifndef NVPTX_OPT_TOOL_DRIVER_BUILDPIPELINE_H
#define NVPTX_OPT_TOOL_DRIVER_BUILDPIPELINE_H

#include "tool/driver/Job.h"

#include "llvm/IR/PassManager.h"
#include "llvm/Support/Error.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace nvptxopt {

/// The text of -passes=, or else that of the default pipeline.
std::string pipelineText(const Config &Settings);

llvm::Expected<llvm::ModulePassManager>
buildPipeline(const Job &Work, llvm::PassBuilder &Builder);

} // namespace nvptxopt

#endif
