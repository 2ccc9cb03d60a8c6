#ifndef NVPTX_OPT_PASSES_LINK_READER_SOURCE_H
#define NVPTX_OPT_PASSES_LINK_READER_SOURCE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace nvptxopt {

/// The bytes of one module: an input, or a member of an archive.
struct Source {
  /// Text has no byte-order mark, and ends in a NUL.
  std::unique_ptr<llvm::MemoryBuffer> Bytes;
  bool IsBitcode;
};

/// What becomes of the members of an archive that are not IR.
enum class ForeignMembers {
  Refuse,
  /// A library may hold host objects too. Only bitcode and `.ll` files count.
  Skip
};

/// Adds the modules that a file holds, which may point into it. For a file that
/// is not IR, the error says what it is instead. Text must end in a NUL.
llvm::Error collectSources(llvm::MemoryBufferRef File, ForeignMembers Foreign,
                           std::vector<Source> &Sources);

} // namespace nvptxopt

#endif
