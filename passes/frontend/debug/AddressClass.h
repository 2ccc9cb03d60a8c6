#ifndef NVPTX_OPT_PASSES_FRONTEND_DEBUG_ADDRESSCLASS_H
#define NVPTX_OPT_PASSES_FRONTEND_DEBUG_ADDRESSCLASS_H

#include "passes/utils/DebugUnits.h"

namespace llvm {
class DbgVariableRecord;
class Function;
class Module;
} // namespace llvm

namespace nvptxopt {

class PassContext;

/// The DWARF class of an address in one of the IR's address spaces.
unsigned classOfSpace(unsigned AddressSpace);

/// `DW_OP_constu Class, DW_OP_swap, DW_OP_xderef`. The back end takes it for a
/// class only if it is the whole expression.
llvm::DIExpression *classExpression(llvm::LLVMContext &Context, unsigned Class);
llvm::DIExpression *withoutClass(llvm::DIExpression *Expression);

/// None unless the function's unit describes variables.
llvm::SmallVector<llvm::DbgVariableRecord *> variableRecords(llvm::Function &F);

/// The steps of classify-debug-addresses; each returns whether it changed
/// anything.
bool describeGlobals(llvm::Module &M, PassContext &Context);
bool classifyPointerTypes(llvm::Module &M, PassContext &Context);

/// The step of normalize-debug-info that classifies the pointer fields of byval
/// parameters, before normalize-abi may turn their types into words.
bool classifyByvalFields(llvm::Module &M, PassContext &Context);

} // namespace nvptxopt

#endif
