#include "passes/utils/AssemblyWords.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace nvptxopt {

static void collectWords(StringRef Assembly, StringSet<> &Words) {
  for (StringRef Line : split(Assembly, '\n')) {
    SmallVector<StringRef> Found;
    SplitString(Line.split("//").first, Found, " \t\r,;:+-=()[]{}");
    for (StringRef Word : Found)
      if (!all_of(Word, isDigit))
        Words.insert(Word);
  }
}

StringSet<> wordsInAssembly(const Module &M) {
  StringSet<> Words;
  collectWords(M.getModuleInlineAsm(), Words);
  SmallPtrSet<const InlineAsm *, 16> Seen;
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (const auto *Inline = dyn_cast<InlineAsm>(Call->getCalledOperand());
            Inline && Seen.insert(Inline).second)
          // Inline assembly writes a dollar twice.
          collectWords(join(split(Inline->getAsmString(), "$$"), "$"), Words);
  return Words;
}

} // namespace nvptxopt
