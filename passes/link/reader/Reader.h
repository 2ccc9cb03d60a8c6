// The one reader of IR, for inputs and libraries alike. An input is read whole.
// Of a library, only the part that the program needs is completed.

#ifndef NVPTX_OPT_PASSES_LINK_READER_READER_H
#define NVPTX_OPT_PASSES_LINK_READER_READER_H

#include "passes/link/reader/Source.h"

#include "llvm/IR/Module.h"

namespace nvptxopt {

struct Input {
  /// It has its own triple, and one of the back end's data layouts.
  std::unique_ptr<llvm::Module> IR;
  /// The layout that the frontend counted on.
  llvm::DataLayout StatedLayout;
};

/// Parses one module, and leaves the function bodies of bitcode unread.
/// `From` must outlive the result. Only a syntax error names the file.
llvm::Expected<Input> openInput(const Source &From, llvm::LLVMContext &Context,
                                llvm::StringRef RequestedTriple);

/// Reads what is still unread, repairs the module and verifies it. It takes the
/// result of `openInput`, or a module into which a part of that was moved.
llvm::Error completeInput(llvm::Module &M);

/// Opens and completes a module that must be for NVPTX. Errors name the file.
llvm::Expected<Input> readInput(const Source &From, llvm::LLVMContext &Context,
                                llvm::StringRef RequestedTriple);

} // namespace nvptxopt

#endif
