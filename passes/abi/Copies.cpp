#include "passes/abi/Copies.h"
#include "passes/support/PassContext.h"

#include "llvm/IR/Function.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace nvptxopt {

Function *copyOf(Function &F, const Twine &Why, PassContext &Context) {
  // A table of labels would still point into the original.
  if (any_of(F,
             [](const BasicBlock &Block) { return Block.hasAddressTaken(); })) {
    if (!Context.hasParameter("quiet"))
      Context.error(F, "a copy of this function is needed because " + Why +
                           ", but it takes the address of a label; move that "
                           "code to a function of its own");
    return nullptr;
  }
  ValueToValueMapTy Copied;
  return CloneFunction(&F, Copied);
}

} // namespace nvptxopt
