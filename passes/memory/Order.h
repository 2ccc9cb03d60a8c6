#ifndef NVPTX_OPT_PASSES_MEMORY_ORDER_H
#define NVPTX_OPT_PASSES_MEMORY_ORDER_H

#include "llvm/ADT/StringRef.h"

namespace nvptxopt {

inline constexpr llvm::StringLiteral MemoryPasses =
    // Copies that can go must be gone before the rest are made, and which
    // fields hold global pointers is plain only until then.
    "read-params-in-place,mark-global-pointers,copy-byval-params,"
    // The rest need to know the address space of each access.
    "propagate-address-spaces,route-constant-reads,fold-shared-offsets,"
    "keep-differences-wide";

} // namespace nvptxopt

#endif
