#ifndef NVPTX_OPT_PASSES_LOWER_MATHFUNCTIONS_H
#define NVPTX_OPT_PASSES_LOWER_MATHFUNCTIONS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Intrinsics.h"

namespace nvptxopt {

struct GpuTarget;

/// A maths function, under the name that C gives its double form.
struct MathFunction {
  enum Route {
    /// To `Native`, which the back end handles for every type.
    Hardware,
    /// To `Native`, then to an integer.
    RoundToInteger,
    /// To __nv_<name>.
    Libdevice,
    /// The same, but a float with `afn` goes to __nv_fast_<name>f.
    LibdeviceOrFast,
    /// The same, but a float with `afn` goes to `Native`.
    LibdeviceOrApproximate,
    /// To the built-in run time.
    Runtime,
  };

  llvm::StringLiteral Name;
  /// As hasSignature() reads it.
  llvm::StringLiteral Signature;
  Route How = Libdevice;
  llvm::Intrinsic::ID Native = llvm::Intrinsic::not_intrinsic;
};

const MathFunction *findMathFunction(llvm::StringRef Name,
                                     const GpuTarget &Target);

} // namespace nvptxopt

#endif
