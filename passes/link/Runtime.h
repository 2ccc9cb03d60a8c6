#ifndef NVPTX_OPT_PASSES_LINK_RUNTIME_H
#define NVPTX_OPT_PASSES_LINK_RUNTIME_H

#include <string_view>

namespace nvptxopt {

/// Starts the name of every function in runtime/Runtime.c.
inline constexpr char RuntimePrefix[] = "__nvptx_";

/// runtime/Runtime.c, compiled when the tool was built.
std::string_view runtimeBitcode();

} // namespace nvptxopt

#endif
