#include "check.inc"

#define H(X) OPAQUE(half, X)
#define F(X) OPAQUE(float, X)
#define BITS(X) as_ushort(X)

kernel void k(global int *Report) {
  CHECK(sqrt(H(2)) == 0x1.6ap0h && exp(H(1)) == 0x1.5cp1h);
  CHECK(all(pow((half3)(H(2), 3, 4), (half3)2) == (half3)(4, 9, 16)));
  CHECK(all(fmax((half2)(H(NAN), 5), H(1)) == (half2)(1, 5)));
  CHECK(BITS(copysign(H(0), H(-1))) == 0x8000 && fabs(H(-3)) == 3);
  CHECK(ldexp(H(1), -24) == 0x1p-24h && ilogb(H(0x1p-24)) == -24);
  CHECK(mix(H(2), H(4), H(0.5)) == 3 && clamp(H(7), H(0), H(2)) == 2);
  CHECK(length((half2)(H(300), 400)) == 500);
  // Rounded to float first, this would be a tie, and go up.
  CHECK(fma(H(0x1.004p0), H(1.5), H(-0x1p-24)) == 0x1.804p0h);

  CHECK(BITS(nextafter(H(0), H(-1))) == 0x8001);
  CHECK(BITS(nextafter(H(-0x1p-24), H(1))) == 0x8000);
  CHECK(BITS(nextafter(H(1), H(2))) == 0x3c01);
  CHECK(nextafter(H(INFINITY), H(0)) == HALF_MAX);
  CHECK(isnan(nextafter(H(1), H(NAN))) && isnan(nan((ushort)3)));

  half Part;
  int Exponent;
  CHECK(BITS(fract(H(-0x1p-24), &Part)) == 0x3bff && Part == -1);
  CHECK(modf(H(-2.5), &Part) == -0.5h && Part == -2);
  CHECK(frexp(H(0x1p-20), &Exponent) == 0.5h && Exponent == -19);
  CHECK(sincos(H(0), &Part) == 0 && Part == 1);

  half4 Kinds = (half4)(H(1), 0x1p-15h, -INFINITY, NAN);
  CHECK(isnormal(H(1)) == 1 && signbit(H(-0.0)) == 1);
  CHECK(all(isnormal(Kinds) == (short4)(-1, 0, 0, 0)));
  CHECK(all(isfinite(Kinds) == (short4)(-1, -1, 0, 0)));
  CHECK(all(isinf(Kinds) == (short4)(0, 0, -1, 0)));
  CHECK(all(islessgreater(Kinds, (half4)1) == (short4)(0, -1, -1, 0)));
  CHECK(select(H(1), H(2), (short)1) == 2);
  CHECK(all(select((half2)1, (half2)2, (short2)(1, -1)) == (half2)(1, 2)));
  CHECK(all(shuffle(Kinds, (ushort2)(2, 4)) == (half2)(-INFINITY, 1)));

  global half *Memory = (global half *)(Report + 2);
  vstore3(Kinds.xyz, 1, Memory);
  CHECK(Memory[3] == 1 && Memory[6] == 0);
  CHECK(all(vload2(2, Memory) == Kinds.yz));

  CHECK(BITS(convert_half_rtp(F(0x1.0001p0))) == 0x3c01);
  CHECK(BITS(convert_half_rtn(F(-0x1.0001p0))) == 0xbc01);
  CHECK(BITS(convert_half_rtz(F(-0x1.007p0))) == 0xbc01);
  CHECK(BITS(convert_half_rtp(F(1e-30))) == 1);
  CHECK(BITS(convert_half_rtp(F(-1e-30))) == 0x8000);
  CHECK(convert_half_rtz(F(1e9)) == HALF_MAX && isinf(convert_half(F(1e9))));
  CHECK(isinf(convert_half_rtz(F(INFINITY))) && isnan(convert_half_rtp(F(NAN))));
  CHECK(BITS(convert_half(OPAQUE(double, 0x1.0020000001p0))) == 0x3c01);
  CHECK(all(convert_half3_rtn((long3)(OPAQUE(long, 2049), -2049, LONG_MAX)) ==
            (half3)(2048, -2050, HALF_MAX)));
  CHECK(convert_char_sat(H(300)) == 127 && convert_int_sat(H(NAN)) == 0);
  CHECK(all(convert_int2_rte((half2)(H(2.5), 3.5h)) == (int2)(2, 4)));
  FINISH();
}
