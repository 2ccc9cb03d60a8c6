#ifndef NVPTX_OPT_PASSES_LOWER_MATHFUNCTIONS_H
#define NVPTX_OPT_PASSES_LOWER_MATHFUNCTIONS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Intrinsics.h"

namespace nvptxopt {

struct GpuTarget;

/// A maths function, under the name that C gives its double form.
struct MathFunction {
  /// Says where a call of the function goes.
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
    /// The same, but a float that may be approximate goes through exp2 and
    /// log2.
    Power,
    /// To __nv_<name>, with the sign of the order taken out.
    Bessel,
    /// To the built-in run time.
    Runtime,
  };

  llvm::StringLiteral Name;
  /// This is spelled as hasSignature() reads it.
  llvm::StringLiteral Signature;
  Route How = Libdevice;
  llvm::Intrinsic::ID Native = llvm::Intrinsic::not_intrinsic;

  bool hasApproximateForm() const {
    return How == LibdeviceOrFast || How == LibdeviceOrApproximate ||
           How == Power;
  }
};

const MathFunction *findMathFunction(llvm::StringRef Name,
                                     const GpuTarget &Target);

} // namespace nvptxopt

#endif
