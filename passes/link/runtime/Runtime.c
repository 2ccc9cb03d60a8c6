// The device run time: what C and compilers take for granted, and neither the
// driver nor libdevice offers.
//
// One build serves every data layout. So sizes are 64 bits wide, pointers are
// generic, and none is stored or converted to an integer. Nothing here may need
// a library, or an operation that the back end cannot select.

typedef unsigned long long Size;
typedef unsigned char Byte;

int __nvptx_memcmp(const Byte *Left, const Byte *Right, Size Count) {
  for (Size I = 0; I != Count; ++I)
    if (Left[I] != Right[I])
      return Left[I] - Right[I];
  return 0;
}

const Byte *__nvptx_memchr(const Byte *Bytes, int Wanted, Size Count) {
  for (Size I = 0; I != Count; ++I)
    if (Bytes[I] == (Byte)Wanted)
      return Bytes + I;
  return 0;
}

Size __nvptx_strnlen(const Byte *Text, Size Limit) {
  Size Length = 0;
  while (Length != Limit && Text[Length])
    ++Length;
  return Length;
}

Size __nvptx_strlen(const Byte *Text) {
  Size Length = 0;
  while (Text[Length])
    ++Length;
  return Length;
}

int __nvptx_strncmp(const Byte *Left, const Byte *Right, Size Limit) {
  for (Size I = 0; I != Limit; ++I)
    if (Left[I] != Right[I] || !Left[I])
      return Left[I] - Right[I];
  return 0;
}

int __nvptx_strcmp(const Byte *Left, const Byte *Right) {
  return __nvptx_strncmp(Left, Right, (Size)-1);
}

const Byte *__nvptx_strchr(const Byte *Text, int Wanted) {
  for (; *Text != (Byte)Wanted; ++Text)
    if (!*Text)
      return 0;
  return Text;
}

const Byte *__nvptx_strrchr(const Byte *Text, int Wanted) {
  const Byte *Last = 0;
  do {
    if (*Text == (Byte)Wanted)
      Last = Text;
  } while (*Text++);
  return Last;
}

const Byte *__nvptx_strstr(const Byte *Text, const Byte *Wanted) {
  Size Length = __nvptx_strlen(Wanted);
  for (; __nvptx_strncmp(Text, Wanted, Length); ++Text)
    if (!*Text)
      return 0;
  return Text;
}

Byte *__nvptx_strcpy(Byte *To, const Byte *From) {
  for (Size I = 0; (To[I] = From[I]); ++I) {
  }
  return To;
}

Byte *__nvptx_strncpy(Byte *To, const Byte *From, Size Count) {
  for (Size I = 0; I != Count; ++I)
    if ((To[I] = *From))
      ++From;
  return To;
}

Byte *__nvptx_strcat(Byte *To, const Byte *From) {
  __nvptx_strcpy(To + __nvptx_strlen(To), From);
  return To;
}

Byte *__nvptx_strncat(Byte *To, const Byte *From, Size Limit) {
  Byte *End = To + __nvptx_strlen(To);
  for (Size I = 0; I != Limit && From[I]; ++I)
    *End++ = From[I];
  *End = 0;
  return To;
}

#define DEFINE_POWI(Name, Real)                                                \
  Real Name(Real Base, long long Exponent) {                                   \
    Real Power = 1;                                                            \
    for (Size Bits = Exponent < 0 ? -(Size)Exponent : (Size)Exponent; Bits;    \
         Bits >>= 1, Base *= Base)                                             \
      if (Bits & 1)                                                            \
        Power *= Base;                                                         \
    return Exponent < 0 ? 1 / Power : Power;                                   \
  }

DEFINE_POWI(__nvptx_powif, float)
DEFINE_POWI(__nvptx_powi, double)

#define REAL float
#define COMPLEX(Name) __nvptx_##Name##sc3
#define COPYSIGN __builtin_copysignf
#include "Complex.inc"

#define REAL double
#define COMPLEX(Name) __nvptx_##Name##dc3
#define COPYSIGN __builtin_copysign
#include "Complex.inc"

// Products of floats neither overflow nor underflow as doubles.
_Complex float __nvptx_divsc3(float A, float B, float C, float D) {
  double Norm = (double)C * C + (double)D * D;
  return __nvptx_settlesc3(((double)A * C + (double)B * D) / Norm,
                           ((double)B * C - (double)A * D) / Norm, A, B, C, D);
}

/// The power of two that brings the larger of X and Y close to 2^Goal.
static double balancingFactor(double X, double Y, int Goal) {
  union {
    double Value;
    long long Bits;
  } Larger = {__builtin_fmax(__builtin_fabs(X), __builtin_fabs(Y))};
  long long Exponent = 2046 + Goal - (Larger.Bits >> 52 & 2047);
  Larger.Bits = (Exponent < 1 ? 1 : Exponent > 2046 ? 2046 : Exponent) << 52;
  return Larger.Value;
}

/// Value * Up / Down for powers of two, whose own quotient may be out of range.
static double rescale(double Value, double Up, double Down) {
  double Ratio = Up / Down;
  return Ratio == 0 || __builtin_isinf(Ratio) ? Value * Up / Down
                                              : Value * Ratio;
}

_Complex double __nvptx_divdc3(double A, double B, double C, double D) {
  // As high as is safe, so that a much smaller part does not underflow.
  double Top = balancingFactor(A, B, 1000), Bottom = balancingFactor(C, D, 0);
  double P = A * Top, Q = B * Top, R = C * Bottom, S = D * Bottom;
  double Norm = R * R + S * S;
  return __nvptx_settledc3(rescale((P * R + Q * S) / Norm, Bottom, Top),
                           rescale((Q * R - P * S) / Norm, Bottom, Top), A, B,
                           C, D);
}
