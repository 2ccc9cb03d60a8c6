#ifndef NVPTX_OPT_PASSES_LINK_INPUT_READER_H
#define NVPTX_OPT_PASSES_LINK_INPUT_READER_H

#include "passes/link/input/Source.h"

#include "llvm/IR/Module.h"

namespace nvptxopt {

struct Input {
  /// Valid, with its own triple and one of the back end's data layouts.
  std::unique_ptr<llvm::Module> IR;
  /// The layout that the frontend counted on.
  llvm::DataLayout StatedLayout;
};

/// Reads, repairs and verifies one module.
llvm::Expected<Input> readInput(const Source &From, llvm::LLVMContext &Context,
                                llvm::StringRef RequestedTriple);

} // namespace nvptxopt

#endif
