#ifndef NVPTX_OPT_TOOL_FUZZ_EXECUTOR_LINKER_H
#define NVPTX_OPT_TOOL_FUZZ_EXECUTOR_LINKER_H

#include "tool/fuzz/executor/Code.h"
#include "tool/fuzz/executor/Constants.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace nvptxopt::executor {

/// Fills an empty `Into` with the modules' variables and decoded functions.
llvm::Error link(llvm::ArrayRef<std::string> Modules, Code &Into);

/// Gives a variable in global, constant or shared memory its address.
llvm::Expected<Symbol> placeVariable(const ptx::Variable &Declared, Code &Into);
/// Writes the initial value of a variable that has been placed.
llvm::Error initializeVariable(const ptx::Variable &Declared, Symbol Placed,
                               SymbolFinder Find, Code &Into);

} // namespace nvptxopt::executor

#endif
