#include "passes/workarounds/Workarounds.h"
#include "passes/support/PassOptions.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace nvptxopt {

ArrayRef<Workaround> workarounds() {
  static constexpr Workaround Table[] = {
#define NVPTX_WORKAROUND(ID, CULPRIT, REPORT, FAULT)                           \
  {ID, CULPRIT, REPORT, FAULT},
#include "passes/workarounds/Workarounds.def"
  };
  return Table;
}

const Workaround *findWorkaround(StringRef Id) {
  const auto *Row = find_if(
      workarounds(), [&](const Workaround &Each) { return Each.Id == Id; });
  return Row == workarounds().end() ? nullptr : Row;
}

bool isWorkaroundOn(const PassOptions &Options, StringRef Id) {
  assert(findWorkaround(Id) && "the id has no row in Workarounds.def");
  return !is_contained(Options.DisabledWorkarounds, Id);
}

} // namespace nvptxopt
