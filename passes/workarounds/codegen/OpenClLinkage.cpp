// For the OpenCL triple the back end prints no linkage on functions. A later
// link would then find nothing exported, and could not replace a weak function.

#include "passes/nvvm/Kernels.h"
#include "passes/workarounds/codegen/PrinterFaults.h"

using namespace llvm;

namespace nvptxopt {

StringMap<StringRef> unprintedLinkage(const Module &M) {
  StringMap<StringRef> Directives;
  if (usesCudaInterface(M))
    return Directives;
  for (const Function &F : M)
    if (!F.hasLocalLinkage())
      Directives[F.getName()] = F.isDeclaration()        ? ".extern "
                                : F.hasExternalLinkage() ? ".visible "
                                                         : ".weak ";
  return Directives;
}

void printLinkage(const ptx::Module &M, const StringMap<StringRef> &Directives,
                  ptx::Edits &Changes) {
  auto Items = make_filter_range(M.Items, [](const ptx::Item &Each) {
    return Each.Kind == ptx::Item::Prototype ||
           Each.Kind == ptx::Item::Definition;
  });
  for (auto [Item, F] : zip_equal(Items, M.Functions))
    if (StringRef Directive = Directives.lookup(F.Name); !Directive.empty())
      Changes.replace(Item.Text.take_front(1), (Directive + ".").str());
}

} // namespace nvptxopt
