// OpenMP's device run time is more than the functions that a program calls: the
// host writes some of its variables, and LLVM's openmp-opt adds calls to it.

#ifndef NVPTX_OPT_PASSES_LINK_LIBRARY_OPENMPRUNTIME_H
#define NVPTX_OPT_PASSES_LINK_LIBRARY_OPENMPRUNTIME_H

#include <string>
#include <vector>

namespace llvm {
class GlobalValue;
class Module;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

/// The symbols that `M` must get together with the run time, and still lacks.
std::vector<std::string> unnamedOpenMpNeeds(const llvm::Module &M);

/// Whether the host looks for this variable of the run time, used or not.
bool isOpenMpHostVariable(const llvm::GlobalValue &Symbol);

/// Switches openmp-opt off for a run time that it would misread. For another,
/// keeps the functions that it may call for as long as it may do so. Returns
/// whether `M` changed.
bool prepareForOpenMpOpt(llvm::Module &M, const PassOptions &Options);

} // namespace nvptxopt

#endif
