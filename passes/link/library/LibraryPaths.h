#ifndef NVPTX_OPT_PASSES_LINK_LIBRARY_LIBRARYPATHS_H
#define NVPTX_OPT_PASSES_LINK_LIBRARY_LIBRARYPATHS_H

#include <string>

namespace llvm {
class Triple;
} // namespace llvm

namespace nvptxopt {

struct LinkOptions;

/// The file that the options name, or else the first that is installed, or else
/// an empty string. Where the options name a place, no other is tried.
std::string findLibdevice(const LinkOptions &Options);
std::string findLibclc(const LinkOptions &Options, const llvm::Triple &Target);

} // namespace nvptxopt

#endif
