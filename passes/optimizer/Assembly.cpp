// clang marks all inline assembly as convergent, which keeps LLVM from
// unrolling or unswitching the loop around it. CUDA's headers use assembly for
// each half operation, texture fetch and load with a cache hint. The pass here
// removes the mark where it knows every opcode.

#include "passes/optimizer/Assembly.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"

using namespace llvm;

namespace nvptxopt {

SmallVector<StringRef, 2> assemblyStatementsOf(const Instruction &I) {
  SmallVector<StringRef, 2> Statements;
  if (const auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm())
    for (StringRef Text :
         split(cast<InlineAsm>(Call->getCalledOperand())->getAsmString(), ';'))
      if (StringRef Statement = Text.ltrim("{} \t\r\n"); !Statement.empty())
        Statements.push_back(Statement);
  return Statements;
}

static bool isLaneLocal(StringRef Statement) {
  static constexpr StringRef Opcodes[] = {
      "abs", "add", "and", "bfe",  "bfi",  "cvt",  "dp2a", "dp4a", "ex2",
      "fma", "ld",  "lg2", "lop3", "mad",  "max",  "min",  "mov",  "mul",
      "neg", "not", "or",  "prmt", "rcp",  "selp", "set",  "setp", "shf",
      "shl", "shr", "st",  "sub",  "tanh", "tex",  "tld4", "xor"};
  // A comment could hide where a statement ends.
  return !Statement.contains('/') &&
         (Statement.starts_with(".reg") ||
          is_contained(Opcodes, Statement.split('.').first));
}

bool isLaneLocalAssembly(const Instruction &I) {
  // Empty assembly is there for its attributes.
  SmallVector<StringRef, 2> Statements = assemblyStatementsOf(I);
  return !Statements.empty() && all_of(Statements, isLaneLocal);
}

PreservedAnalyses relaxAssembly(Function &F, FunctionAnalysisManager &) {
  bool Changed = false;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->isInlineAsm() && Call->isConvergent() &&
        !Call->hasOperandBundles() && isLaneLocalAssembly(I)) {
      Call->setNotConvergent();
      Changed = true;
    }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace nvptxopt
