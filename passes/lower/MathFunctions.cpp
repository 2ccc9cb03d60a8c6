#include "passes/lower/MathFunctions.h"
#include "passes/nvvm/GpuTarget.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace nvptxopt {

using enum MathFunction::Route;

/// The rows are sorted by name.
static constexpr MathFunction Functions[] = {
    {"acos", "rr"},
    {"acosh", "rr"},
    {"asin", "rr"},
    {"asinh", "rr"},
    {"atan", "rr"},
    {"atan2", "rrr"},
    {"atanh", "rr"},
    {"cbrt", "rr"},
    {"ceil", "rr", Hardware, Intrinsic::ceil},
    {"copysign", "rrr", Hardware, Intrinsic::copysign},
    {"cos", "rr", LibdeviceOrApproximate, Intrinsic::cos},
    {"cosh", "rr"},
    {"cospi", "rr"},
    {"erf", "rr"},
    {"erfc", "rr"},
    {"erfcinv", "rr"},
    {"erfcx", "rr"},
    {"erfinv", "rr"},
    {"exp", "rr", LibdeviceOrFast},
    {"exp10", "rr", LibdeviceOrFast},
    {"exp2", "rr"},
    {"expm1", "rr"},
    {"fabs", "rr", Hardware, Intrinsic::fabs},
    {"fdim", "rrr"},
    {"floor", "rr", Hardware, Intrinsic::floor},
    {"fma", "rrrr", Hardware, Intrinsic::fma},
    {"fmax", "rrr", Hardware, Intrinsic::maxnum},
    {"fmaximum", "rrr", Hardware, Intrinsic::maximum},
    {"fmaximum_num", "rrr", Hardware, Intrinsic::maximumnum},
    {"fmin", "rrr", Hardware, Intrinsic::minnum},
    {"fminimum", "rrr", Hardware, Intrinsic::minimum},
    {"fminimum_num", "rrr", Hardware, Intrinsic::minimumnum},
    {"fmod", "rrr"},
    {"frexp", "rrI"},
    {"hypot", "rrr"},
    {"ilogb", "ir"},
    {"j0", "rr"},
    {"j1", "rr"},
    {"jn", "rir", Bessel},
    {"ldexp", "rri"},
    {"lgamma", "rr"},
    {"llrint", "ir", RoundToInteger, Intrinsic::rint},
    {"llround", "ir", RoundToInteger, Intrinsic::round},
    {"log", "rr", LibdeviceOrFast},
    {"log10", "rr", LibdeviceOrFast},
    {"log1p", "rr"},
    {"log2", "rr", LibdeviceOrFast},
    {"logb", "rr"},
    {"lrint", "ir", RoundToInteger, Intrinsic::rint},
    {"lround", "ir", RoundToInteger, Intrinsic::round},
    {"modf", "rrR"},
    {"nan", "rp"},
    {"nearbyint", "rr", Hardware, Intrinsic::nearbyint},
    {"nextafter", "rrr"},
    {"normcdf", "rr"},
    {"normcdfinv", "rr"},
    {"pow", "rrr", Power},
    {"powi", "rri", Runtime},
    {"rcbrt", "rr"},
    {"remainder", "rrr"},
    {"remquo", "rrrI"},
    {"rhypot", "rrr"},
    {"rint", "rr", Hardware, Intrinsic::rint},
    {"round", "rr", Hardware, Intrinsic::round},
    {"roundeven", "rr", Hardware, Intrinsic::roundeven},
    {"rsqrt", "rr"},
    {"scalbn", "rri"},
    {"sin", "rr", LibdeviceOrApproximate, Intrinsic::sin},
    {"sincos", "vrRR", LibdeviceOrFast},
    {"sincospi", "vrRR"},
    {"sinh", "rr"},
    {"sinpi", "rr"},
    {"sqrt", "rr", Hardware, Intrinsic::sqrt},
    {"tan", "rr", LibdeviceOrFast},
    {"tanh", "rr", LibdeviceOrApproximate, Intrinsic::tanh},
    {"tgamma", "rr"},
    {"trunc", "rr", Hardware, Intrinsic::trunc},
    {"y0", "rr"},
    {"y1", "rr"},
    {"yn", "rir", Bessel},
};

const MathFunction *findMathFunction(StringRef Name, const GpuTarget &Target) {
  assert(is_sorted(Functions, [](const auto &A,
                                 const auto &B) { return A.Name < B.Name; }) &&
         "the table must be sorted");
  static constexpr MathFunction TanhWithoutInstruction = {"tanh", "rr"};
  if (Name == "tanh" && !Target.supports(75, 70))
    return &TanhWithoutInstruction;
  const MathFunction *Found = partition_point(
      Functions, [&](const MathFunction &Row) { return Row.Name < Name; });
  return Found != std::end(Functions) && Found->Name == Name ? Found : nullptr;
}

} // namespace nvptxopt
