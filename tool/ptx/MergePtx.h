#ifndef NVPTX_OPT_TOOL_PTX_MERGEPTX_H
#define NVPTX_OPT_TOOL_PTX_MERGEPTX_H

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <string>

namespace nvptxopt {

/// Joins the back end's output for pieces of one module that share no function.
/// The result has one header, each declaration and variable once, and one
/// table of source files. There is none if a piece holds anything that might be
/// joined wrongly. The pieces must be fit for ptx::Assembly::Opaque.
std::optional<std::string> mergePtx(llvm::ArrayRef<std::string> Pieces);

} // namespace nvptxopt

#endif
