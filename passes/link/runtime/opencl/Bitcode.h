// The files of this folder, compiled when the tool was built.

#ifndef NVPTX_OPT_PASSES_LINK_RUNTIME_OPENCL_BITCODE_H
#define NVPTX_OPT_PASSES_LINK_RUNTIME_OPENCL_BITCODE_H

#include <string_view>

namespace nvptxopt {

std::string_view openClAtomicsBitcode();
std::string_view openClGroupsBitcode();
std::string_view openClHalfBitcode();
std::string_view openClImagesBitcode();
std::string_view openClLaunchBitcode();
std::string_view openClMathBitcode();

} // namespace nvptxopt

#endif
