// One number can be an address in global, shared, constant or local memory, so
// cuda-gdb reads a variable or follows a pointer only when DW_AT_address_class
// says which. This pass gives each global variable and each pointer type its
// class, and removes what keeps the back end from giving one to a local.

#include "passes/frontend/debug/AddressClass.h"
#include "passes/nvvm/Annotations.h"
#include "passes/support/PassContext.h"
#include "passes/utils/MetadataGraph.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace nvptxopt {

static unsigned classOf(const GlobalVariable &Variable, Role Use) {
  if (Use == Role::Texture)
    return DWARF_ADDR_tex_space;
  if (Use == Role::Surface)
    return DWARF_ADDR_surf_space;
  if (Use == Role::Sampler)
    return DWARF_ADDR_tex_sampler_space;
  // The back end moves generic variables to global memory.
  return Variable.getAddressSpace() == ADDRESS_SPACE_GENERIC
             ? DWARF_ADDR_global_space
             : classOfSpace(Variable.getAddressSpace());
}

/// Where a class cannot be spelled, the back end works it out.
static DIExpression *withClass(DIExpression *Expression, unsigned Class) {
  DIExpression *Spelled = classExpression(Expression->getContext(), Class);
  DIExpression *Plain = withoutClass(Expression);
  bool IsDefault = Class == DWARF_ADDR_global_space && Expression == Plain;
  return IsDefault || Plain->getNumElements() ? Plain : Spelled;
}

static bool classifyGlobals(Module &M, PassContext &Context) {
  const Annotations &Roles = Context.annotations();
  DenseMap<const MDNode *, MDNode *> Rewritten;
  for (GlobalVariable &Variable : M.globals()) {
    SmallVector<DIGlobalVariableExpression *, 1> Entries;
    Variable.getDebugInfo(Entries);
    unsigned Class = classOf(Variable, Roles.roleOf(Variable));
    bool Changed = false;
    for (DIGlobalVariableExpression *&Entry : Entries) {
      DIExpression *Expression = withClass(Entry->getExpression(), Class);
      if (Expression == Entry->getExpression())
        continue;
      auto *New = DIGlobalVariableExpression::get(
          M.getContext(), Entry->getVariable(), Expression);
      Rewritten[std::exchange(Entry, New)] = New;
      Changed = true;
    }
    if (!Changed)
      continue;
    Variable.eraseMetadata(LLVMContext::MD_dbg);
    for (DIGlobalVariableExpression *Entry : Entries)
      Variable.addDebugInfo(Entry);
    Context.remark(Variable, "has DWARF address class " + Twine(Class));
  }
  if (Rewritten.empty())
    return false;
  replaceMetadata(M, [&](MDNode &Node) { return Rewritten.lookup(&Node); });
  return true;
}

/// The back end knows a local's class; a frontend's can only spoil it.
static bool dropStatedClass(DbgVariableRecord &Declare, PassContext &Context) {
  DIExpression *Stated = Declare.getExpression();
  const Value *Address = Declare.getAddress();
  if (withoutClass(Stated) == Stated ||
      (isa<AllocaInst>(Address) &&
       Stated == classExpression(Stated->getContext(), DWARF_ADDR_local_space)))
    return false;
  Declare.setExpression(withoutClass(Stated));
  Context.remark(*Address, "leaves its DWARF address class to the back end");
  return true;
}

static bool classifyLocals(Function &F, PassContext &Context) {
  bool Changed = false;
  for (DbgVariableRecord *Record : variableRecords(F)) {
    if (!Record->isDbgDeclare() || Record->hasArgList() ||
        !isa_and_present<AllocaInst, Argument>(Record->getAddress()))
      continue;
    Changed |= dropStatedClass(*Record, Context);
  }
  return Changed;
}

bool classifyDebugAddresses(Module &M, PassContext &Context) {
  if (none_of(M.debug_compile_units(), describesVariables))
    return classifyGlobals(M, Context);
  bool Changed = describeGlobals(M, Context);
  Changed |= classifyGlobals(M, Context);
  for (Function &F : M)
    Changed |= classifyLocals(F, Context);
  Changed |= classifyPointerTypes(M, Context);
  return Changed;
}

} // namespace nvptxopt
