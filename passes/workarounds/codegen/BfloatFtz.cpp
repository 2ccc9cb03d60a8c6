// Where floats flush their denormals, the back end prints `.ftz` on bfloat
// instructions that have no such form, such as `setp.lt.ftz.bf16`.

#include "passes/workarounds/codegen/PrinterFaults.h"
#include "tool/ptx/Statements.h"

using namespace llvm;

namespace nvptxopt {

/// `ex2` needs the flag, and in a conversion it is about the float.
static bool hasFlushingForm(const ptx::Statement &S) {
  return S.opcode() == "ex2" ||
         (S.opcode() == "cvt" && !S.findModifier(".f32").empty());
}

void removeBfloatFlushes(const ptx::Module &M, ptx::Edits &Changes) {
  for (const ptx::Function &F : M.Functions) {
    if (!F.Body || !F.Body->contains(".bf16"))
      continue;
    forEachStatement(M, F, [&](const ptx::Statement &S) {
      if (S.Kind != ptx::Statement::Instruction || !S.Name.contains(".bf16") ||
          hasFlushingForm(S))
        return;
      if (StringRef Flag = S.findModifier(".ftz"); !Flag.empty())
        Changes.erase(Flag);
    });
  }
}

} // namespace nvptxopt
