#ifndef NVPTX_OPT_PASSES_LINK_INPUT_SOURCE_H
#define NVPTX_OPT_PASSES_LINK_INPUT_SOURCE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace nvptxopt {

/// The bytes of one module: an input, or a member of an archive.
struct Source {
  /// Text has no byte-order mark, and ends in a NUL.
  std::unique_ptr<llvm::MemoryBuffer> Bytes;
  bool IsBitcode;
};

/// Adds the modules that an input holds. For a file that is not IR, the error
/// says what it is instead.
llvm::Error collectSources(llvm::MemoryBufferRef Input,
                           std::vector<Source> &Sources);

} // namespace nvptxopt

#endif
