#include "passes/workarounds/ptxas/FunctionCode.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptxopt {

static bool isCopy(const ptx::Statement &S) {
  return S.opcode() == "mov" && S.Operands.size() == 3;
}

FunctionCode::FunctionCode(const ptx::Module &M, const ptx::Function &F)
    : IsKernel(F.IsKernel) {
  unsigned Block = 0;
  forEachStatement(M, F, [&](const ptx::Statement &S) {
    Block += S.Kind == ptx::Statement::Label;
    if (S.Kind != ptx::Statement::Instruction || S.Operands.empty())
      return;
    for (StringRef Token :
         make_filter_range(drop_begin(S.Operands), isRegister))
      Readers[Token].push_back(Statements.size());
    if (isCopy(S) && isRegister(S.Operands[2]))
      CopiedFrom[S.Operands[0]].push_back(S.Operands[2]);
    Statements.push_back(S);
    Blocks.push_back(Block);
  });
}

SmallVector<const ptx::Statement *>
FunctionCode::readersOf(StringRef Register) const {
  SmallVector<const ptx::Statement *> Found;
  SmallSetVector<StringRef, 4> Copies;
  Copies.insert(Register);
  for (size_t Next = 0; Next < Copies.size(); ++Next)
    for (unsigned Index : Readers.lookup(Copies[Next])) {
      const ptx::Statement &Reader = Statements[Index];
      if (isCopy(Reader))
        Copies.insert(Reader.Operands[0]);
      else
        Found.push_back(&Reader);
    }
  return Found;
}

SmallVector<StringRef> FunctionCode::sourcesOf(StringRef Register) const {
  SetVector<StringRef, SmallVector<StringRef>> Sources;
  Sources.insert(Register);
  for (size_t Next = 0; Next < Sources.size(); ++Next)
    Sources.insert_range(CopiedFrom.lookup(Sources[Next]));
  return Sources.takeVector();
}

SmallVector<StringRef, 4> operandsOf(const ptx::Statement &S) {
  SmallVector<StringRef, 4> Operands;
  for (StringRef Operand : split(S.Text.drop_front(S.Name.size()), ','))
    Operands.push_back(Operand.trim());
  return Operands;
}

void replaceInstruction(const ptx::Statement &S, const std::string &Text,
                        ptx::Edits &Changes) {
  // The statement's semicolon follows its text, and goes with it.
  Changes.replace(StringRef(S.Text.data(), S.Text.size() + 1), Text);
}

unsigned widthOf(const ptx::Statement &S) {
  return 8 * ptx::sizeOfType(S.Name.substr(S.Name.rfind('.')));
}

} // namespace nvptxopt
