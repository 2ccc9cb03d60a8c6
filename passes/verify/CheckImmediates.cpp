// Constant operands of NVVM intrinsics that PTX forbids. ptxas rejects each as
// an immediate. Some reach it in a register, and then go wrong at run time.

#include "passes/verify/Checks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace nvptxopt {

namespace {

struct Limit {
  /// The intrinsics whose names, after `llvm.nvvm.`, start with `Prefix` and
  /// contain `Infix`.
  const char *Prefix, *Infix;
  unsigned Operand;
  const char *What;
  uint64_t Least, Most, Step = 1;
  bool IsPowerOfTwo = false;

  bool allows(uint64_t Value) const {
    return Value >= Least && Value <= Most && Value % Step == 0 &&
           (!IsPowerOfTwo || isPowerOf2_64(Value));
  }
  std::string spell() const {
    if (Least == Most)
      return utostr(Least);
    std::string Kind = IsPowerOfTwo ? "a power of two "
                       : Step > 1   ? "a multiple of " + utostr(Step) + " "
                                    : "";
    return Kind + "from " + utostr(Least) +
           (Most == UINT64_MAX ? " up" : " to " + utostr(Most));
  }
};

} // namespace

static constexpr uint64_t MostArrivals = (1 << 20) - 1;
static constexpr uint64_t MostBulkBytes = (1 << 20) - 16;

static constexpr Limit Limits[] = {
    {"barrier.cta.", "", 0, "barrier number", 0, 15},
    {"barrier.cta.arrive", ".count", 1, "thread count", 32, UINT64_MAX, 32},
    {"barrier.cta.", ".count", 1, "thread count", 0, UINT64_MAX, 32},
    {"cp.async.c", ".4.s", 2, "source size", 0, 4},
    {"cp.async.c", ".8.s", 2, "source size", 0, 8},
    {"cp.async.c", ".16.s", 2, "source size", 0, 16},
    {"cp.async.bulk.global.to.", "", 3, "size", 0, MostBulkBytes, 16},
    {"cp.async.bulk.shared.cta.to.cluster", "", 3, "size", 0, MostBulkBytes,
     16},
    {"cp.async.bulk.shared.cta.to.global", "", 2, "size", 0, MostBulkBytes, 16},
    {"cp.async.bulk.prefetch.", "", 1, "size", 0, MostBulkBytes, 16},
    {"st.bulk", "", 1, "size", 0, 1 << 24, 8},
    {"st.bulk", "", 2, "value", 0, 0},
    {"applypriority.", "", 1, "size", 128, 128},
    {"discard.", "", 1, "size", 128, 128},
    {"mbarrier.init", "", 1, "count", 1, MostArrivals},
    {"mbarrier.arrive", ".noComplete", 1, "count", 1, MostArrivals},
    {"mbarrier.arrive.scope.", "", 1, "count", 1, MostArrivals},
    {"mbarrier.arrive.relaxed.", "", 1, "count", 1, MostArrivals},
    {"mbarrier.arrive.drop.scope.", "", 1, "count", 1, MostArrivals},
    {"mbarrier.arrive.drop.relaxed.", "", 1, "count", 1, MostArrivals},
    {"mbarrier.", ".tx.", 1, "transaction count", 0, MostArrivals},
    {"mbarrier.", ".parity.", 1, "parity", 0, 1},
    {"tcgen05.alloc.", "", 1, "column count", 32, 512, 1, true},
    {"tcgen05.dealloc.", "", 1, "column count", 32, 512, 32},
};

Problem problemWithImmediates(const CallBase &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  StringRef Stem = Name.drop_front(std::size("llvm.nvvm.") - 1);
  for (const Limit &Each : Limits) {
    if (!Stem.starts_with(Each.Prefix) || !Stem.contains(Each.Infix))
      continue;
    const auto *Given = dyn_cast<ConstantInt>(Call.getArgOperand(Each.Operand));
    if (Given && !Each.allows(Given->getZExtValue()))
      return "the " + (Each.What + (" of " + Name)).str() + " is " +
             itostr(Given->getSExtValue()) + ", and must be " + Each.spell();
  }
  return "";
}

} // namespace nvptxopt
