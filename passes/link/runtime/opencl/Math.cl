// The maths functions whose error in libdevice, as NVIDIA documents it, is
// within OpenCL's bound, and whose special cases are the same. libdevice uses
// the GPU's own instructions, where libclc has tables and long polynomials.

#include "Overloads.inc"

#define UNARY_OF(T, Name, Libdevice)                                           \
  T Libdevice(T) __attribute__((const));                                       \
  BUILTIN T Name(T X) { return Libdevice(X); }                                 \
  FOR_SPLITS(SPLIT_UNARY, Name, T, T)
#define UNARY(Name)                                                            \
  UNARY_OF(float, Name, __nv_##Name##f) UNARY_OF(double, Name, __nv_##Name)
// The half_ functions take floats, and may be far less exact than these.
#define UNARY_AND_HALF(Name)                                                   \
  UNARY(Name) UNARY_OF(float, half_##Name, __nv_##Name##f)

#define BINARY_OF(T, Name, Libdevice)                                          \
  T Libdevice(T, T) __attribute__((const));                                    \
  BUILTIN T Name(T X, T Y) { return Libdevice(X, Y); }                         \
  FOR_SPLITS(SPLIT_BINARY, Name, T)
#define BINARY(Name)                                                           \
  BINARY_OF(float, Name, __nv_##Name##f) BINARY_OF(double, Name, __nv_##Name)

UNARY(acos) UNARY(acosh) UNARY(asin) UNARY(asinh) UNARY(atan) UNARY(atanh)
UNARY(cbrt) UNARY(cosh) UNARY(erf) UNARY(erfc) UNARY(expm1) UNARY(log1p)
UNARY(sinh) UNARY(tanh) UNARY(tgamma)
UNARY_AND_HALF(cos) UNARY_AND_HALF(sin) UNARY_AND_HALF(tan)
UNARY_AND_HALF(exp) UNARY_AND_HALF(exp2) UNARY_AND_HALF(exp10)
UNARY_AND_HALF(log) UNARY_AND_HALF(log2) UNARY_AND_HALF(log10)
BINARY(atan2) BINARY(fmod) BINARY(hypot) BINARY(pow) BINARY(remainder)
