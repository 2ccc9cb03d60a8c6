#ifndef NVPTX_OPT_TOOL_FUZZ_ORACLE_SIGNATURE_H
#define NVPTX_OPT_TOOL_FUZZ_ORACLE_SIGNATURE_H

#include "tool/fuzz/machine/Arguments.h"

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt::oracle {

machine::Signature signatureOf(const llvm::Function &Kernel);

} // namespace nvptxopt::oracle

#endif
