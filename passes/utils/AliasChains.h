#ifndef NVPTX_OPT_PASSES_UTILS_ALIASCHAINS_H
#define NVPTX_OPT_PASSES_UTILS_ALIASCHAINS_H

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

/// Points each alias of an alias at the end of its chain, in linear time, and
/// returns whether there was any. What LLVM's verifier refuses stays as it is:
/// a cycle, and an alias of an interposable alias.
bool shortenAliasChains(llvm::Module &M);

} // namespace nvptxopt

#endif
