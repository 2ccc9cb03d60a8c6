#include "passes/workarounds/ptxas/DeadRecursion.h"
#include "passes/analysis/CallOrder.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace nvptxopt {

StringSet<> internalRecursiveFunctions(Module &M) {
  CallOrder Order(M);
  StringSet<> Names;
  for (const Function &F : M)
    if (F.hasLocalLinkage() && Order.isRecursive(F))
      Names.insert(F.getName());
  return Names;
}

void takeOwnAddresses(const ptx::Module &M, const StringSet<> &Functions,
                      ptx::Edits &Changes) {
  for (const ptx::Function &F : M.Functions)
    if (F.Body && !F.IsKernel && Functions.contains(F.Name)) {
      StringRef ClosingBrace(F.Body->end(), 1);
      Changes.replace(ClosingBrace,
                      formatv("\t{{ .reg .b{0} %own; mov.u{0} %own, {1}; }\n}",
                              M.AddressSize, F.Name)
                          .str());
    }
}

} // namespace nvptxopt
