// For sm_90 and sm_100, ptxas 13.0 fuses max(max(-x, y), z) into one
// instruction and loses the negation. It keeps a negation that is spelled `not`
// and `add`. A driver may compile PTX of any older target for those GPUs.

#include "passes/workarounds/codegen/PrinterFaults.h"
#include "tool/ptx/Statements.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace nvptxopt {

namespace {

struct Negation {
  StringRef Text, Result, Operand;
};

} // namespace

static std::optional<Negation> asNegation(const ptx::Statement &S) {
  ArrayRef<StringRef> Tokens = S.Operands;
  if (S.Name == "neg.s32" && Tokens.size() == 3)
    return Negation{S.Text, Tokens[0], Tokens[2]};
  if (S.Name == "sub.s32" && Tokens.size() == 5 && Tokens[2] == "0")
    return Negation{S.Text, Tokens[0], Tokens[4]};
  if (S.Name == "mul.lo.s32" && S.Text.ends_with(", -1"))
    return Negation{S.Text, Tokens[0], Tokens[2]};
  return std::nullopt;
}

static void respellIn(const ptx::Module &M, const ptx::Function &F,
                      ptx::Edits &Changes) {
  SmallVector<Negation> Negations;
  SetVector<StringRef> Compared;
  DenseMap<StringRef, SmallVector<StringRef, 1>> CopiedFrom;
  unsigned Comparisons = 0;
  forEachStatement(M, F, [&](const ptx::Statement &S) {
    if (S.Kind != ptx::Statement::Instruction || !S.Guard.empty() ||
        S.Operands.size() < 3)
      return;
    if (std::optional<Negation> Found = asNegation(S))
      Negations.push_back(*Found);
    if (S.Name == "mov.b32")
      CopiedFrom[S.Operands[0]].push_back(S.Operands[2]);
    if ((S.opcode() == "min" || S.opcode() == "max") &&
        (S.Name.ends_with(".s32") || S.Name.ends_with(".u32"))) {
      Compared.insert_range(drop_begin(S.Operands));
      ++Comparisons;
    }
  });
  for (size_t Next = 0; Next < Compared.size(); ++Next)
    Compared.insert_range(CopiedFrom.lookup(Compared[Next]));
  // ptxas may inline a function, and so find the second instruction elsewhere.
  if (Comparisons < 2 && F.IsKernel)
    return;
  for (auto [Text, Result, Operand] : Negations)
    if (Compared.contains(Result))
      Changes.replace(Text, ("not.b32 \t" + Result + ", " + Operand +
                             ";\n\tadd.s32 \t" + Result + ", " + Result + ", 1")
                                .str());
}

void respellComparedNegations(const ptx::Module &M, ptx::Edits &Changes) {
  for (const ptx::Function &F : M.Functions)
    if (F.Body && (F.Body->contains("\tmin.") || F.Body->contains("\tmax.")))
      respellIn(M, F, Changes);
}

} // namespace nvptxopt
