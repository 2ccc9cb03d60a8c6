#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_PTXAS_RESPELLINGS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_PTXAS_RESPELLINGS_H

#include "tool/ptx/Edits.h"
#include "tool/ptx/Module.h"

namespace nvptxopt {

struct PassOptions;

/// Spells the instructions that ptxas would miscompile in a way that it gets
/// right. This is done for every target, since a driver may compile old PTX for
/// a new GPU.
void respellForPtxas(const ptx::Module &M, const PassOptions &Options,
                     ptx::Edits &Changes);

} // namespace nvptxopt

#endif
