#include "passes/analysis/CallOrder.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace nvptxopt {

CallOrder::CallOrder(Module &M) {
  CallGraph Graph(M);
  for (auto SCC = scc_begin(&Graph); !SCC.isAtEnd(); ++SCC)
    for (CallGraphNode *Node : *SCC) {
      Function *F = Node->getFunction();
      if (!F || F->isDeclaration())
        continue;
      Order.push_back(F);
      if (SCC.hasCycle())
        Recursive.insert(F);
      if (SCC->size() > 1)
        MutuallyRecursive.insert(F);
    }
}

} // namespace nvptxopt
