// The overloads of cl_khr_fp16. Most compute in float and round once, which is
// within OpenCL's bounds for half. Those that only move values use ushort.

#include "Overloads.inc"

#define CASTS(N, ...)                                                          \
  HELPER float##N wide(half##N X) {                                            \
    return __builtin_convertvector(X, float##N);                               \
  }                                                                            \
  HELPER half##N narrow(float##N X) {                                          \
    return __builtin_convertvector(X, half##N);                                \
  }
FOR_VECTORS(CASTS, )
HELPER float wide(half X) { return X; }
HELPER half narrow(float X) { return X; }

enum { SignBit = 0x8000, LargestBelowOne = 0x3bff };

// Maths and common functions.

#define UNARY_OF(N, Name)                                                      \
  BUILTIN half##N Name(half##N X) { return narrow(Name(wide(X))); }
#define BINARY_OF(N, Name)                                                     \
  BUILTIN half##N Name(half##N X, half##N Y) {                                 \
    return narrow(Name(wide(X), wide(Y)));                                     \
  }
#define TERNARY_OF(N, Name)                                                    \
  BUILTIN half##N Name(half##N X, half##N Y, half##N Z) {                      \
    return narrow(Name(wide(X), wide(Y), wide(Z)));                            \
  }
#define WITH_INTEGER_OF(N, Name)                                               \
  BUILTIN half##N Name(half##N X, int##N Y) { return narrow(Name(wide(X), Y)); }
#define UNARY(Name) FOR_WIDTHS(UNARY_OF, Name)
#define BINARY(Name) FOR_WIDTHS(BINARY_OF, Name)
#define TERNARY(Name) FOR_WIDTHS(TERNARY_OF, Name)
#define WITH_INTEGER(Name) FOR_WIDTHS(WITH_INTEGER_OF, Name)

UNARY(acos) UNARY(acosh) UNARY(acospi) UNARY(asin) UNARY(asinh) UNARY(asinpi)
UNARY(atan) UNARY(atanh) UNARY(atanpi) UNARY(cbrt) UNARY(ceil) UNARY(cos)
UNARY(cosh) UNARY(cospi) UNARY(degrees) UNARY(erf) UNARY(erfc) UNARY(exp)
UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(floor) UNARY(lgamma) UNARY(log)
UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(logb) UNARY(radians) UNARY(rint)
UNARY(round) UNARY(rsqrt) UNARY(sign) UNARY(sin) UNARY(sinh) UNARY(sinpi)
UNARY(sqrt) UNARY(tan) UNARY(tanh) UNARY(tanpi) UNARY(tgamma) UNARY(trunc)
BINARY(atan2) BINARY(atan2pi) BINARY(fdim) BINARY(fmax) BINARY(fmin)
BINARY(fmod) BINARY(hypot) BINARY(max) BINARY(maxmag) BINARY(min)
BINARY(minmag) BINARY(pow) BINARY(powr) BINARY(remainder) BINARY(step)
TERNARY(clamp) TERNARY(mix) TERNARY(smoothstep)
WITH_INTEGER(ldexp) WITH_INTEGER(pown) WITH_INTEGER(rootn)

// An fma through float would round twice.
#define DIRECT(N, ...)                                                         \
  BUILTIN half##N fabs(half##N X) { return __builtin_elementwise_abs(X); }     \
  BUILTIN half##N copysign(half##N X, half##N Y) {                             \
    return __builtin_elementwise_copysign(X, Y);                               \
  }                                                                            \
  BUILTIN half##N fma(half##N X, half##N Y, half##N Z) {                       \
    return __builtin_elementwise_fma(X, Y, Z);                                 \
  }                                                                            \
  BUILTIN half##N mad(half##N X, half##N Y, half##N Z) { return fma(X, Y, Z); }\
  BUILTIN int##N ilogb(half##N X) { return ilogb(wide(X)); }                   \
  BUILTIN half##N nan(ushort##N Code) {                                        \
    return as_half##N((ushort##N)(Code | (ushort)0x7e00));                     \
  }
FOR_WIDTHS(DIRECT, )

/// The neighbour of `X` towards plus or minus infinity. A zero must have the
/// sign of that direction.
HELPER half neighbour(half X, bool Upwards) {
  bool IsNegative = as_ushort(X) & SignBit;
  return as_half((ushort)(as_ushort(X) + (IsNegative == Upwards ? -1 : 1)));
}

BUILTIN half nextafter(half X, half Y) {
  if (X != X || Y != Y)
    return X + Y;
  return X == Y ? Y : neighbour(X == 0 ? copysign(X, Y) : X, X < Y);
}
FOR_SPLITS(SPLIT_BINARY, nextafter, half)

#define WITH_SCALARS(N, ...)                                                   \
  BUILTIN half##N fmax(half##N X, half Y) { return fmax(X, (half##N)Y); }      \
  BUILTIN half##N fmin(half##N X, half Y) { return fmin(X, (half##N)Y); }      \
  BUILTIN half##N max(half##N X, half Y) { return max(X, (half##N)Y); }        \
  BUILTIN half##N min(half##N X, half Y) { return min(X, (half##N)Y); }        \
  BUILTIN half##N ldexp(half##N X, int Y) { return ldexp(X, (int##N)Y); }      \
  BUILTIN half##N step(half X, half##N Y) { return step((half##N)X, Y); }      \
  BUILTIN half##N clamp(half##N X, half Y, half Z) {                           \
    return clamp(X, (half##N)Y, (half##N)Z);                                   \
  }                                                                            \
  BUILTIN half##N mix(half##N X, half##N Y, half Z) {                          \
    return mix(X, Y, (half##N)Z);                                              \
  }                                                                            \
  BUILTIN half##N smoothstep(half X, half Y, half##N Z) {                      \
    return smoothstep((half##N)X, (half##N)Y, Z);                              \
  }
FOR_VECTORS(WITH_SCALARS, )

#define TWO_RESULTS(Space, N)                                                  \
  BUILTIN half##N frexp(half##N X, Space int##N *Exponent) {                   \
    return narrow(frexp(wide(X), (generic int##N *)Exponent));                 \
  }                                                                            \
  BUILTIN half##N lgamma_r(half##N X, Space int##N *Sign) {                    \
    return narrow(lgamma_r(wide(X), (generic int##N *)Sign));                  \
  }                                                                            \
  BUILTIN half##N remquo(half##N X, half##N Y, Space int##N *Quotient) {       \
    return narrow(remquo(wide(X), wide(Y), (generic int##N *)Quotient));       \
  }                                                                            \
  BUILTIN half##N sincos(half##N X, Space half##N *Cosine) {                   \
    *Cosine = cos(X);                                                          \
    return sin(X);                                                             \
  }                                                                            \
  BUILTIN half##N modf(half##N X, Space half##N *Whole) {                      \
    float##N Part, Rest = modf(wide(X), &Part);                                \
    *Whole = narrow(Part);                                                     \
    return narrow(Rest);                                                       \
  }                                                                            \
  BUILTIN half##N fract(half##N X, Space half##N *Whole) {                     \
    float##N Part;                                                             \
    half##N Rest = narrow(fract(wide(X), &Part));                              \
    *Whole = narrow(Part);                                                     \
    return Rest == (half)1 ? (half##N)as_half((ushort)LargestBelowOne) : Rest; \
  }
#define IN_EACH_SPACE(N, Define) FOR_SPACES(Define, N)
FOR_WIDTHS(IN_EACH_SPACE, TWO_RESULTS)

// Geometry.

#define GEOMETRY(N)                                                            \
  UNARY_OF(N, normalize)                                                       \
  BUILTIN half length(half##N X) { return length(wide(X)); }                   \
  BUILTIN half dot(half##N X, half##N Y) { return dot(wide(X), wide(Y)); }     \
  BUILTIN half distance(half##N X, half##N Y) {                                \
    return distance(wide(X), wide(Y));                                         \
  }
GEOMETRY() GEOMETRY(2) GEOMETRY(3) GEOMETRY(4)
BINARY_OF(3, cross) BINARY_OF(4, cross)

// Relations. As with C's operators, truth is 1 for a scalar and -1 in a vector.

#define RELATIONS(N, Result)                                                   \
  BUILTIN Result isequal(half##N X, half##N Y) { return X == Y; }              \
  BUILTIN Result isnotequal(half##N X, half##N Y) { return X != Y; }           \
  BUILTIN Result isgreater(half##N X, half##N Y) { return X > Y; }             \
  BUILTIN Result isgreaterequal(half##N X, half##N Y) { return X >= Y; }       \
  BUILTIN Result isless(half##N X, half##N Y) { return X < Y; }                \
  BUILTIN Result islessequal(half##N X, half##N Y) { return X <= Y; }          \
  BUILTIN Result islessgreater(half##N X, half##N Y) { return X < Y || X > Y; }\
  BUILTIN Result isordered(half##N X, half##N Y) { return X == X && Y == Y; }  \
  BUILTIN Result isunordered(half##N X, half##N Y) { return X != X || Y != Y; }\
  BUILTIN Result isnan(half##N X) { return X != X; }                           \
  BUILTIN Result isinf(half##N X) { return fabs(X) > HALF_MAX; }               \
  BUILTIN Result isfinite(half##N X) { return fabs(X) <= HALF_MAX; }           \
  BUILTIN Result isnormal(half##N X) {                                         \
    return isfinite(X) && fabs(X) >= HALF_MIN;                                 \
  }                                                                            \
  BUILTIN Result signbit(half##N X) { return as_short##N(X) < (short)0; }
#define VECTOR_RELATIONS(N, ...) RELATIONS(N, short##N)
RELATIONS(, int)
FOR_VECTORS(VECTOR_RELATIONS, )

// Choosing and moving.

#define SELECT(N, Mask)                                                        \
  BUILTIN half##N select(half##N X, half##N Y, Mask##N Z) {                    \
    return as_half##N(select(as_ushort##N(X), as_ushort##N(Y), Z));            \
  }
#define BITSELECT(N, ...)                                                      \
  BUILTIN half##N bitselect(half##N X, half##N Y, half##N Z) {                 \
    return as_half##N(                                                         \
        bitselect(as_ushort##N(X), as_ushort##N(Y), as_ushort##N(Z)));         \
  }
FOR_WIDTHS(SELECT, short)
FOR_WIDTHS(SELECT, ushort)
FOR_WIDTHS(BITSELECT, )

#define SHUFFLE(M, N)                                                          \
  BUILTIN half##N shuffle(half##M X, ushort##N Mask) {                         \
    return as_half##N(shuffle(as_ushort##M(X), Mask));                         \
  }                                                                            \
  BUILTIN half##N shuffle2(half##M X, half##M Y, ushort##N Mask) {             \
    return as_half##N(shuffle2(as_ushort##M(X), as_ushort##M(Y), Mask));       \
  }
#define SHUFFLES(M) SHUFFLE(M, 2) SHUFFLE(M, 4) SHUFFLE(M, 8) SHUFFLE(M, 16)
SHUFFLES(2) SHUFFLES(4) SHUFFLES(8) SHUFFLES(16)

#define LOAD(Space, N, Through)                                                \
  BUILTIN half##N vload##N(size_t Index, const Space half *P) {                \
    return as_half##N(vload##N(Index, (const Through ushort *)P));             \
  }
#define LOAD_AND_STORE(Space, N)                                               \
  LOAD(Space, N, generic)                                                      \
  BUILTIN void vstore##N(half##N X, size_t Index, Space half *P) {             \
    vstore##N(as_ushort##N(X), Index, (generic ushort *)P);                    \
  }
#define CONSTANT_LOAD(N, ...) LOAD(constant, N, constant)
FOR_VECTORS(IN_EACH_SPACE, LOAD_AND_STORE)
FOR_VECTORS(CONSTANT_LOAD, )

#define COPIES(N, ToSpace, FromSpace)                                          \
  BUILTIN event_t async_work_group_copy(ToSpace half##N *To,                   \
                                        const FromSpace half##N *From,         \
                                        size_t Count, event_t Event) {         \
    return async_work_group_copy((ToSpace ushort##N *)To,                      \
                                 (const FromSpace ushort##N *)From, Count,     \
                                 Event);                                       \
  }                                                                            \
  BUILTIN event_t async_work_group_strided_copy(                               \
      ToSpace half##N *To, const FromSpace half##N *From, size_t Count,        \
      size_t Stride, event_t Event) {                                          \
    return async_work_group_strided_copy((ToSpace ushort##N *)To,              \
                                         (const FromSpace ushort##N *)From,    \
                                         Count, Stride, Event);                \
  }
#define PREFETCH(N, ...)                                                       \
  BUILTIN void prefetch(const global half##N *P, size_t Count) {               \
    prefetch((const global ushort##N *)P, Count);                              \
  }
FOR_WIDTHS(COPIES, local, global)
FOR_WIDTHS(COPIES, global, local)
FOR_WIDTHS(PREFETCH, )

// Conversions. A directed rounding corrects the nearest value by one step.

#define ROUNDINGS(T)                                                           \
  HELPER half toHalf(T X) { return X; }                                        \
  HELPER half toHalf_rte(T X) { return X; }                                    \
  HELPER half toHalf_rtp(T X) {                                                \
    return (half)X < X ? neighbour(X, true) : (half)X;                         \
  }                                                                            \
  HELPER half toHalf_rtn(T X) {                                                \
    return (half)X > X ? neighbour(X, false) : (half)X;                        \
  }                                                                            \
  HELPER half toHalf_rtz(T X) { return X < 0 ? toHalf_rtp(X) : toHalf_rtn(X); }
ROUNDINGS(float)
ROUNDINGS(double)

#define FOR_ROUNDINGS(Define, ...)                                             \
  Define(, __VA_ARGS__) Define(_rte, __VA_ARGS__) Define(_rtp, __VA_ARGS__)    \
  Define(_rtn, __VA_ARGS__) Define(_rtz, __VA_ARGS__)

#define TO_VECTOR(N, Mode, T)                                                  \
  BUILTIN half##N convert_half##N##Mode(T##N X) {                              \
    return convert_half##N##Mode(__builtin_convertvector(X, float##N));        \
  }
// An integer that a float cannot hold is far beyond the largest half.
#define THROUGH_FLOAT(Mode, T)                                                 \
  BUILTIN half convert_half##Mode(T X) { return convert_half##Mode((float)X); }\
  FOR_VECTORS(TO_VECTOR, Mode, T)
#define JOIN(N, Mode, T, LowWidth, Low, HighWidth, High)                       \
  BUILTIN half##N convert_half##N##Mode(T##N X) {                              \
    return (half##N)(convert_half##LowWidth##Mode(X.Low),                      \
                     convert_half##HighWidth##Mode(X.High));                   \
  }
#define FROM_FLOATING(Mode, T)                                                 \
  BUILTIN half convert_half##Mode(T X) { return toHalf##Mode(X); }             \
  JOIN(2, Mode, T, , x, , y) JOIN(3, Mode, T, 2, xy, , z)                      \
  JOIN(4, Mode, T, 2, lo, 2, hi) JOIN(8, Mode, T, 4, lo, 4, hi)                \
  JOIN(16, Mode, T, 8, lo, 8, hi)

#define FROM_HALF_OF(N, T, Mode)                                               \
  BUILTIN T##N convert_##T##N##Mode(half##N X) {                               \
    return convert_##T##N##Mode(wide(X));                                      \
  }
#define FROM_HALF(Mode, T) FOR_WIDTHS(FROM_HALF_OF, T, Mode)
#define SATURATED(Mode, T) FROM_HALF(_sat##Mode, T)

#define FLOATING_CONVERSIONS(T)                                                \
  FOR_ROUNDINGS(FROM_FLOATING, T) FOR_ROUNDINGS(FROM_HALF, T)
#define INTEGER_CONVERSIONS(T)                                                 \
  FOR_ROUNDINGS(THROUGH_FLOAT, T) FOR_ROUNDINGS(FROM_HALF, T)                  \
  FOR_ROUNDINGS(SATURATED, T)
FLOATING_CONVERSIONS(float) FLOATING_CONVERSIONS(double)
INTEGER_CONVERSIONS(char) INTEGER_CONVERSIONS(uchar)
INTEGER_CONVERSIONS(short) INTEGER_CONVERSIONS(ushort)
INTEGER_CONVERSIONS(int) INTEGER_CONVERSIONS(uint)
INTEGER_CONVERSIONS(long) INTEGER_CONVERSIONS(ulong)
FOR_ROUNDINGS(THROUGH_FLOAT, half)
