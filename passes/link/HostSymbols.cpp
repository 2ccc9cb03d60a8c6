#include "passes/link/HostSymbols.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/nvvm/Annotations.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

/// CUDA marks such a variable as externally initialised, and OpenMP as
/// protected. Nobody but the host can write to constant memory.
static bool isMarkedForHost(const GlobalVariable &Variable) {
  return !Variable.hasLocalLinkage() &&
         (Variable.isExternallyInitialized() ||
          Variable.hasProtectedVisibility() ||
          (isInConstantSpace(Variable) && !Variable.isConstant()));
}

SetVector<GlobalValue *> symbolsOfHost(Module &M) {
  SetVector<GlobalValue *> Symbols;
  for (GlobalVariable &Variable : M.globals())
    if (isMarkedForHost(Variable))
      Symbols.insert(&Variable);
  // Textures, surfaces and managed variables are annotated.
  if (const NamedMDNode *List = M.getNamedMetadata(AnnotationList))
    for (const MDNode *Entry : List->operands())
      if (Entry->getNumOperands() != 0)
        if (auto *Variable = mdconst::dyn_extract_or_null<GlobalVariable>(
                Entry->getOperand(0)))
          Symbols.insert(Variable);
  // OpenMP lists the names of what is declared for the target.
  if (const NamedMDNode *List = M.getNamedMetadata("omp_offload.info"))
    for (const MDNode *Entry : List->operands())
      for (const MDOperand &Field : Entry->operands())
        if (const auto *Name = dyn_cast_or_null<MDString>(Field))
          if (GlobalVariable *Variable = M.getGlobalVariable(Name->getString()))
            Symbols.insert(Variable);
  return Symbols;
}

} // namespace nvptxopt
