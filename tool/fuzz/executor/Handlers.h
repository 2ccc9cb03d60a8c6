// Turns functions on values into handlers.

#ifndef NVPTX_OPT_TOOL_FUZZ_EXECUTOR_HANDLERS_H
#define NVPTX_OPT_TOOL_FUZZ_EXECUTOR_HANDLERS_H

#include "tool/fuzz/executor/Decoder.h"
#include "tool/fuzz/executor/Interpreter.h"

namespace nvptxopt::executor {

/// For `op d, a, b, c`. `a` and `b` are extended from the instruction's type,
/// and `c` is as its register holds it.
template <auto Compute> void onValues(Interpreter &X, const Instruction &I) {
  uint64_t *R = X.R;
  R[I.Op[0]] =
      Compute(I, I.T.extend(R[I.Op[1]]), I.T.extend(R[I.Op[2]]), R[I.Op[3]]);
}

/// The same for each element of a type such as `.f16x2`, with `c` extended too.
template <auto Compute> void onLanes(Interpreter &X, const Instruction &I) {
  uint64_t *R = X.R, Packed = 0;
  for (unsigned Lane = 0; Lane < I.T.Lanes; ++Lane)
    Packed |= (Compute(I, I.T.lane(R[I.Op[1]], Lane),
                       I.T.lane(R[I.Op[2]], Lane), I.T.lane(R[I.Op[3]], Lane)) &
               I.T.mask())
              << Lane * I.T.Bits;
  R[I.Op[0]] = Packed;
}

inline void doNothing(Interpreter &, const Instruction &) {}

/// Decodes an instruction with one type, for `Sources` operands of that type.
template <unsigned Sources, auto Compute> Handler decodePlain(Decoder &D) {
  D.I.T = D.type();
  D.destination();
  for (unsigned Index = 0; Index < Sources; ++Index)
    D.source(D.I.T);
  return onValues<Compute>;
}

/// Applies `.ftz`, `.sat` and `.relu` to a float of the instruction's type.
uint64_t finishFloat(const Instruction &I, uint64_t Bits);

} // namespace nvptxopt::executor

#endif
