#ifndef NVPTX_OPT_PASSES_LINK_PROGRAM_LOADPROGRAM_H
#define NVPTX_OPT_PASSES_LINK_PROGRAM_LOADPROGRAM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <functional>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace nvptxopt {

struct LoadOptions {
  /// -mtriple; if empty, the module's own, and failing that CUDA's.
  std::string Triple;
  /// Runs on each verified input before it is linked to others, if there are.
  std::function<void(llvm::Module &)> BeforeLinking;
};

/// Reads, repairs, verifies and links the inputs. The result has an NVPTX
/// triple and one of the back end's data layouts. Each buffer ends in a NUL.
llvm::Expected<std::unique_ptr<llvm::Module>>
loadProgram(llvm::ArrayRef<llvm::MemoryBufferRef> Inputs,
            llvm::LLVMContext &Context, const LoadOptions &Options);

} // namespace nvptxopt

#endif
