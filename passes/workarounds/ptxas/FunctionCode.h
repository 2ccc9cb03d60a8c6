#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_PTXAS_FUNCTIONCODE_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_PTXAS_FUNCTIONCODE_H

#include "tool/ptx/Edits.h"
#include "tool/ptx/Statements.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

namespace nvptxopt {

/// The statements of a PTX function, and who reads and writes each register.
class FunctionCode {
public:
  FunctionCode(const ptx::Module &M, const ptx::Function &F);

  llvm::ArrayRef<ptx::Statement> statements() const { return Statements; }
  /// The instructions that read the register, or a `mov` of it, once for each
  /// operand.
  llvm::SmallVector<const ptx::Statement *>
  readersOf(llvm::StringRef Register) const;
  /// The register, and all from which a `mov` leads to it.
  llvm::SmallVector<llvm::StringRef> sourcesOf(llvm::StringRef Register) const;
  bool isSameBlock(const ptx::Statement &First,
                   const ptx::Statement &Second) const {
    return Blocks[&First - Statements.data()] ==
           Blocks[&Second - Statements.data()];
  }

  /// ptxas may inline any other function, and so see more than this.
  const bool IsKernel;

private:
  std::vector<ptx::Statement> Statements;
  std::vector<unsigned> Blocks;
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<unsigned, 2>> Readers;
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<llvm::StringRef, 1>>
      CopiedFrom;
};

/// The texts between the commas of an instruction, with the result first.
llvm::SmallVector<llvm::StringRef, 4> operandsOf(const ptx::Statement &S);

inline bool isRegister(llvm::StringRef Operand) {
  return Operand.starts_with("%");
}

void replaceInstruction(const ptx::Statement &S, const std::string &Text,
                        ptx::Edits &Changes);

/// The size in bits of the instruction's last type, or 0.
unsigned widthOf(const ptx::Statement &S);

} // namespace nvptxopt

#endif
