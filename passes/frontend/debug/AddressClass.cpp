#include "passes/frontend/debug/AddressClass.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace nvptxopt {

unsigned classOfSpace(unsigned AddressSpace) {
  switch (AddressSpace) {
  case ADDRESS_SPACE_GLOBAL:
    return DWARF_ADDR_global_space;
  case ADDRESS_SPACE_SHARED:
  case ADDRESS_SPACE_SHARED_CLUSTER:
    return DWARF_ADDR_shared_space;
  case ADDRESS_SPACE_CONST:
    return DWARF_ADDR_const_space;
  case ADDRESS_SPACE_LOCAL:
    return DWARF_ADDR_local_space;
  case ADDRESS_SPACE_PARAM:
    return DWARF_ADDR_param_space;
  default:
    return DWARF_ADDR_generic_space;
  }
}

DIExpression *classExpression(LLVMContext &Context, unsigned Class) {
  return DIExpression::get(Context, {dwarf::DW_OP_constu, Class,
                                     dwarf::DW_OP_swap, dwarf::DW_OP_xderef});
}

DIExpression *withoutClass(DIExpression *Expression) {
  SmallVector<DIExpression::ExprOperand, 8> Kept;
  for (DIExpression::ExprOperand Operation : Expression->expr_ops()) {
    if (Operation.getOp() == dwarf::DW_OP_xderef && Kept.size() >= 2 &&
        Kept.back().getOp() == dwarf::DW_OP_swap &&
        Kept[Kept.size() - 2].getOp() == dwarf::DW_OP_constu)
      Kept.pop_back_n(2);
    else
      Kept.push_back(Operation);
  }
  SmallVector<uint64_t, 8> Elements;
  for (DIExpression::ExprOperand Operation : Kept)
    Operation.appendToVector(Elements);
  return DIExpression::get(Expression->getContext(), Elements);
}

SmallVector<DbgVariableRecord *> variableRecords(Function &F) {
  SmallVector<DbgVariableRecord *> Records;
  if (hasFullDebugInfo(F))
    for (Instruction &I : instructions(F))
      for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
        Records.push_back(&Record);
  return Records;
}

} // namespace nvptxopt
