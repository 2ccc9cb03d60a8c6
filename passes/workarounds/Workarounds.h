#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_WORKAROUNDS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_WORKAROUNDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace nvptxopt {

struct PassOptions;

/// A row of Workarounds.def.
struct Workaround {
  llvm::StringRef Id, Culprit, Report, Fault;
};

llvm::ArrayRef<Workaround> workarounds();
/// Null for an unknown id.
const Workaround *findWorkaround(llvm::StringRef Id);

/// The switch that stands in front of each work-around. `Id` must be in the
/// table.
bool isWorkaroundOn(const PassOptions &Options, llvm::StringRef Id);

} // namespace nvptxopt

#endif
