#ifndef NVPTX_OPT_PASSES_OPTIMIZER_DERIVELATE_H
#define NVPTX_OPT_PASSES_OPTIMIZER_DERIVELATE_H

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt {

class RegisterPressure;

/// Where a value is one operation with a constant away from another that is
/// live too, derives it again near its later uses. `Pressure` must describe `F`
/// as it is. Nothing that merges equal instructions may follow.
bool deriveValuesLate(llvm::Function &F, const RegisterPressure &Pressure);

} // namespace nvptxopt

#endif
