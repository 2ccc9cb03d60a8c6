// The printer puts comments around inline assembly, but the assembly may hold
// the same comments. So while the back end runs, a space follows each slash in
// it. No comment can then start there, and the printer's own can be trusted.
// File-scope assembly gets the same comments from us for that time.

#include "passes/workarounds/codegen/PrinterFaults.h"
#include "tool/ptx/Statements.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

/// In an inline template, the printer turns this into `//`.
static constexpr StringLiteral CommentOperand = "${:comment}";

static std::string escape(StringRef Text, bool IsTemplate) {
  std::string Escaped;
  while (!Text.empty()) {
    if (IsTemplate && Text.consume_front("$$")) {
      Escaped += "$$";
    } else if (IsTemplate && Text.consume_front(CommentOperand)) {
      Escaped += "/ / ";
    } else {
      Escaped += Text.front() == '/' ? StringRef("/ ") : Text.take_front();
      Text = Text.drop_front();
    }
  }
  return Escaped;
}

static void escapeInline(CallBase &Call) {
  auto *Old = cast<InlineAsm>(Call.getCalledOperand());
  StringRef Text = Old->getAsmString();
  if (Text.contains('/') || Text.contains(CommentOperand))
    Call.setCalledOperand(InlineAsm::get(
        Old->getFunctionType(), escape(Text, /*IsTemplate=*/true),
        Old->getConstraintString(), Old->hasSideEffects(), Old->isAlignStack(),
        Old->getDialect(), Old->canThrow()));
}

void escapeAssembly(Module &M) {
  if (!M.getModuleInlineAsm().empty())
    M.setModuleInlineAsm((ptx::AssemblyOpening +
                          escape(M.getModuleInlineAsm(), /*IsTemplate=*/false) +
                          ptx::AssemblyClosing)
                             .str());
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isInlineAsm())
        escapeInline(*Call);
}

static void unescape(StringRef Assembly, ptx::Edits &Changes) {
  StringRef Rest = Assembly.drop_front(ptx::AssemblyOpening.size())
                       .drop_back(ptx::AssemblyClosing.size());
  while (!(Rest = Rest.substr(Rest.find("/ ")).substr(1)).empty())
    Changes.erase(Rest.take_front());
}

void unescapeAssembly(const ptx::Module &M, ptx::Edits &Changes) {
  for (const ptx::Item &Item : M.Items) {
    if (Item.Kind != ptx::Item::Assembly)
      continue;
    unescape(Item.Text, Changes);
    Changes.erase(Item.Text.take_front(ptx::AssemblyOpening.size()));
    // With the line break that ends the assembly, since the printer adds one.
    Changes.erase(Item.Text.take_back(ptx::AssemblyClosing.size() + 1));
  }
  for (const ptx::Function &F : M.Functions)
    forEachAssembly(M, F, [&](StringRef Text) { unescape(Text, Changes); });
}

} // namespace nvptxopt
