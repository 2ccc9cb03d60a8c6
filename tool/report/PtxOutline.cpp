#include "tool/report/PtxOutline.h"
#include "tool/ptx/Statements.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptxopt {

static bool isGenericAccess(const ptx::Statement &S) {
  return is_contained({"ld", "ldu", "st", "atom", "red"}, S.opcode()) &&
         none_of(split(S.Name, '.'), [](StringRef Part) {
           return is_contained({"global", "shared", "local", "const", "param"},
                               Part.split(':').first);
         });
}

/// The callee follows the results, which are in parentheses.
static StringRef calleeOf(const ptx::Statement &Call) {
  ArrayRef<StringRef> Operands = Call.Operands;
  if (!Operands.empty() && Operands.front() == "(")
    Operands =
        Operands.drop_until([](StringRef T) { return T == ")"; })
            .drop_while([](StringRef T) { return T == ")" || T == ","; });
  return Operands.empty() ? "" : Operands.front();
}

static void addStatement(const ptx::Statement &S, FunctionOutline &F) {
  if (S.Name == ".shared")
    append_range(F.Shared, ptx::parseVariables(S.Text));
  if (S.Name == ".local")
    for (const ptx::Variable &Local : ptx::parseVariables(S.Text))
      F.FrameBytes += Local.Size;
  if (S.Kind != ptx::Statement::Instruction)
    return;
  F.GenericAccesses += isGenericAccess(S);
  F.HasDynamicFrame |= S.opcode() == "alloca";
  F.Mentions.insert_range(make_filter_range(S.Operands, ptx::isName));
  if (S.opcode() == "call")
    F.Callees.insert(calleeOf(S));
}

PtxOutline::PtxOutline(const ptx::Module &M) {
  for (const ptx::Variable &Variable : M.Variables)
    Variables.try_emplace(Variable.Name, &Variable);
  for (const ptx::Function &F : M.Functions) {
    if (!F.Body)
      continue;
    FunctionOutline &Outline = Functions[F.Name];
    Outline.Definition = &F;
    forEachStatement(
        M, F, [&](const ptx::Statement &S) { addStatement(S, Outline); });
  }
}

} // namespace nvptxopt
