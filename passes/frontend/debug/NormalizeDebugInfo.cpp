// Any DWARF section in the PTX, even a bare line table, marks the target as
// `debug`, and ptxas then stops optimising. Line directives say as much as a
// line table without that cost, so this pass asks for those instead, and with
// <lines-only> it reduces full debug info to them too. It also turns
// off the name tables of several units, which ptxas cannot merge, and
// records what only the types of byval parameters tell.

#include "passes/frontend/debug/AddressClass.h"
#include "passes/support/PassContext.h"
#include "passes/utils/DebugUnits.h"
#include "passes/utils/MetadataGraph.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

using NameTables = DICompileUnit::DebugNameTableKind;

static DICompileUnit *
copyWithoutNameTables(const DICompileUnit &Unit,
                      DICompileUnit::DebugEmissionKind Kind) {
  return DICompileUnit::getDistinct(
      Unit.getContext(), Unit.getSourceLanguage(), Unit.getFile(),
      Unit.getProducer(), Unit.isOptimized(), Unit.getFlags(),
      Unit.getRuntimeVersion(), Unit.getSplitDebugFilename(), Kind,
      Unit.getEnumTypes(), Unit.getRetainedTypes(), Unit.getGlobalVariables(),
      Unit.getImportedEntities(), Unit.getMacros(), Unit.getDWOId(),
      Unit.getSplitDebugInlining(), Unit.getDebugInfoForProfiling(),
      NameTables::None, Unit.getRangesBaseAddress(), Unit.getSysRoot(),
      Unit.getSDK());
}

/// Cuts the links from scopes to variables and types.
static void forgetEntities(MDNode &Node) {
  if (auto *Unit = dyn_cast<DICompileUnit>(&Node)) {
    Unit->replaceEnumTypes(nullptr);
    Unit->replaceRetainedTypes(DITypeArray());
    Unit->replaceGlobalVariables(nullptr);
    Unit->replaceImportedEntities(nullptr);
    Unit->replaceMacros(nullptr);
  } else if (auto *Subprogram = dyn_cast<DISubprogram>(&Node);
             Subprogram && Subprogram->isDistinct()) {
    Subprogram->replaceRetainedNodes(nullptr);
    Subprogram->replaceDeclaration(nullptr);
    Subprogram->replaceType(typeOfUnknownFunction(Node.getContext()));
  }
}

/// LLVM's stripNonLineTableDebugInfo would also rebuild every location, and
/// damage named metadata that has null operands.
static void dropVariables(Module &M) {
  for (GlobalVariable &Variable : M.globals())
    Variable.eraseMetadata(LLVMContext::MD_dbg);
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      I.dropDbgRecords();
      I.setMetadata(LLVMContext::MD_DIAssignID, nullptr);
    }
  for (MDNode *Node : reachableMetadata(M))
    forgetEntities(*Node);
}

static bool normalizeUnits(Module &M, PassContext &Context) {
  auto FullUnits = count_if(M.debug_compile_units(), describesVariables);
  bool Reduce = FullUnits && Context.hasParameter("lines-only");
  auto BecomesDirectives = [&](const DICompileUnit *Unit) {
    return Unit->getEmissionKind() == DICompileUnit::LineTablesOnly ||
           (Reduce && describesVariables(Unit));
  };
  auto NeedsCopy = [&](const DICompileUnit *Unit) {
    return BecomesDirectives(Unit) ||
           (FullUnits > 1 && describesVariables(Unit) &&
            Unit->getNameTableKind() != NameTables::None);
  };
  if (none_of(M.debug_compile_units(), NeedsCopy))
    return false;

  for (Function &F : M)
    if (const DISubprogram *Subprogram = F.getSubprogram();
        Subprogram && !F.isDeclaration() &&
        BecomesDirectives(Subprogram->getUnit()))
      Context.remark(F, "keeps line directives only, so that ptxas optimises");
  if (Reduce)
    dropVariables(M);
  return replaceMetadata(M, [&](MDNode &Node) -> MDNode * {
    const auto *Unit = dyn_cast<DICompileUnit>(&Node);
    if (!Unit || !NeedsCopy(Unit))
      return nullptr;
    return copyWithoutNameTables(*Unit, BecomesDirectives(Unit)
                                            ? DICompileUnit::DebugDirectivesOnly
                                            : Unit->getEmissionKind());
  });
}

bool normalizeDebugInfo(Module &M, PassContext &Context) {
  bool Changed = normalizeUnits(M, Context);
  Changed |= classifyByvalFields(M, Context);
  return Changed;
}

} // namespace nvptxopt
