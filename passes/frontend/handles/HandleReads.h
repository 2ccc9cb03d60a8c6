#ifndef NVPTX_OPT_PASSES_FRONTEND_HANDLES_HANDLEREADS_H
#define NVPTX_OPT_PASSES_FRONTEND_HANDLES_HANDLEREADS_H

#include "passes/frontend/handles/HandleAddresses.h"

namespace nvptxopt {

/// Replaces each read by the handle, and removes the addresses from the code.
/// They must have no other use. Returns whether anything changed.
bool replaceReads(const HandleAddresses &Addresses, PassContext &Context);

} // namespace nvptxopt

#endif
