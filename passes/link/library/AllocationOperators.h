// A C++ program may replace any form of `operator new` and `operator delete`,
// in any of its modules or libraries, and the other forms then lead to that
// one. So they are defined rather than expanded in place, and the definitions
// are weak unless the link is final.

#ifndef NVPTX_OPT_PASSES_LINK_LIBRARY_ALLOCATIONOPERATORS_H
#define NVPTX_OPT_PASSES_LINK_LIBRARY_ALLOCATIONOPERATORS_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

struct LinkOptions;

/// Whether this names one of the forms of `new` or `delete` that we supply.
bool isAllocationOperator(llvm::StringRef Name);

/// Defines one missing form of `new` or `delete` as C++ does, by a call of a
/// simpler one, and returns whether there was any. That one may be missing now.
bool forwardAllocationOperator(llvm::Module &M, const LinkOptions &Options);

/// Defines the two simplest forms, if missing, by `malloc` and `free`.
bool defineAllocationOperators(llvm::Module &M, const LinkOptions &Options);

} // namespace nvptxopt

#endif
