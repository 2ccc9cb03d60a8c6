// Our passes leave notes for each other in the IR. They would mislead a later
// run once another tool has changed the module, so they stay out of the output.

#include "passes/nvvm/Marks.h"
#include "passes/support/PassContext.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

static bool dropMarks(Function &F) {
  AttributeList Before = F.getAttributes();
  F.removeFnAttr(mark::CopyCount);
  F.removeFnAttr(mark::ReportedMissing);
  for (const Argument &Param : F.args())
    F.removeParamAttr(Param.getArgNo(), mark::ImmutableParam);
  return F.getAttributes() != Before;
}

bool dropPrivateMarks(Module &M, PassContext &) {
  bool Changed = false;
  for (Function &F : M)
    Changed |= dropMarks(F);
  for (GlobalVariable &Variable : M.globals())
    if (Variable.hasAttribute(mark::LibraryState)) {
      Variable.setAttributes(Variable.getAttributes().removeAttribute(
          M.getContext(), mark::LibraryState));
      Changed = true;
    }
  for (NamedMDNode &List : make_early_inc_range(M.named_metadata()))
    if (List.getName().starts_with(mark::ConstructedLibrary)) {
      List.eraseFromParent();
      Changed = true;
    }
  return Changed;
}

} // namespace nvptxopt
