#ifndef NVPTX_OPT_PASSES_MEMORY_FORWARDINGCANDIDATES_H
#define NVPTX_OPT_PASSES_MEMORY_FORWARDINGCANDIDATES_H

#include "passes/analysis/PointerUses.h"

namespace nvptxopt {

/// Finds the pointers that may lead into a byval parameter or a local copy,
/// here or in a caller. It only decides what is worth trying.
class ForwardingCandidates {
public:
  ForwardingCandidates(llvm::Module &M, PointerWalker &Walker,
                       PassContext &Context);

  bool contains(llvm::Value &Pointer, unsigned CallsDeep = 0);

private:
  bool isCandidate(llvm::Value &Object, unsigned CallsDeep);

  PointerWalker &Walker;
  PassContext &Context;
  const bool ConstantsHaveAddress;
  IdentityMap<bool> Known;
};

} // namespace nvptxopt

#endif
