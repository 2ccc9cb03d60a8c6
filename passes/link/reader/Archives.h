#ifndef NVPTX_OPT_PASSES_LINK_READER_ARCHIVES_H
#define NVPTX_OPT_PASSES_LINK_READER_ARCHIVES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <vector>

namespace nvptxopt {

/// Copies of an archive's members, each named "archive(member)".
llvm::Expected<std::vector<std::unique_ptr<llvm::MemoryBuffer>>>
membersOf(llvm::MemoryBufferRef Archive);

/// The files that hold the members, if `Path` is a thin archive.
std::vector<std::string> filesBehind(const std::string &Path);

} // namespace nvptxopt

#endif
