#ifndef NVPTX_OPT_PASSES_LINK_PROGRAM_LINKINPUTS_H
#define NVPTX_OPT_PASSES_LINK_PROGRAM_LINKINPUTS_H

#include "passes/link/reader/Reader.h"

namespace nvptxopt {

/// Links inputs for one target into the first, keeping every definition.
llvm::Expected<std::unique_ptr<llvm::Module>>
linkInputs(std::vector<Input> Inputs);

} // namespace nvptxopt

#endif
