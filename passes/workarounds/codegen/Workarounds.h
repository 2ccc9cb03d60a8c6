#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_WORKAROUNDS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_WORKAROUNDS_H

// Faults of the PTX printer that no meaningful IR avoids.

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

/// Call just before code generation. Afterwards the module is only good for
/// printing, and the PTX is only right once it has been through repairPtx.
void prepareForPrinting(llvm::Module &M);

/// Call on the final text of the whole module.
void repairPtx(std::string &Ptx);

} // namespace nvptxopt

#endif
