#ifndef NVPTX_OPT_PASSES_LINK_INPUT_LINK_H
#define NVPTX_OPT_PASSES_LINK_INPUT_LINK_H

#include "passes/link/input/Reader.h"

namespace nvptxopt {

/// Links inputs for one target into the first, keeping every definition.
llvm::Expected<std::unique_ptr<llvm::Module>>
linkInputs(std::vector<Input> Inputs);

} // namespace nvptxopt

#endif
