#ifndef NVPTX_OPT_TOOL_NVVM_HABITS_H
#define NVPTX_OPT_TOOL_NVVM_HABITS_H

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

/// Treats a module as libNVVM does, where its callers depend on that.
void followLibNvvm(llvm::Module &M);

} // namespace nvptxopt

#endif
