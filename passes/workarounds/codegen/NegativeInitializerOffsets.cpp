// In an initial value, ptxas reads `table+-4` but not `table-4`.

#include "passes/workarounds/codegen/PrinterFaults.h"

using namespace llvm;

namespace nvptxopt {

void respellNegativeOffsets(const ptx::Module &M, ptx::Edits &Changes) {
  for (const ptx::Variable &Variable : M.Variables) {
    if (!Variable.Initializer.contains('-'))
      continue;
    for (ptx::Lexer Tokens(Variable.Initializer); !Tokens.atEnd();)
      if (StringRef Left = Tokens.take();
          Tokens.peek() == "-" && (ptx::isName(Left) || Left == ")"))
        Changes.replace(Tokens.take(), "+-");
  }
}

} // namespace nvptxopt
