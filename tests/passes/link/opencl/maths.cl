#include "check.inc"

#define F(X) OPAQUE(float, X)
#define D(X) OPAQUE(double, X)
#define WITHIN(Ulps, X, Y, Bits) (abs_diff(as_##Bits(X), as_##Bits(Y)) <= Ulps)
// The bounds are those of OpenCL's full profile.
#define NEAR(Ulps, Name, X, Y)                                                 \
  CHECK(WITHIN(Ulps, Name(F(X)), (float)Y, int) &&                             \
        WITHIN(Ulps, Name(D(X)), Y, long))
#define NEAR2(Ulps, Name, X, Y, Z)                                             \
  CHECK(WITHIN(Ulps, Name(F(X), F(Y)), (float)Z, int) &&                       \
        WITHIN(Ulps, Name(D(X), D(Y)), Z, long))

kernel void k(global int *Report) {
  NEAR(4, acos, 0.75, 0.7227342478134157);
  NEAR(4, acosh, 1.75, 1.158810360429947);
  NEAR(4, asin, 0.75, 0.848062078981481);
  NEAR(4, asinh, 0.75, 0.6931471805599453);
  NEAR(5, atan, 0.75, 0.6435011087932844);
  NEAR(5, atanh, 0.75, 0.9729550745276566);
  NEAR(2, cbrt, 0.75, 0.9085602964160697);
  NEAR(4, cos, 100.0, 0.8623188722876839);
  NEAR(4, cosh, 0.75, 1.2946832846768448);
  NEAR(16, erf, 0.75, 0.7111556336535151);
  NEAR(16, erfc, 0.75, 0.28884436634648486);
  NEAR(3, exp, 0.75, 2.117000016612675);
  NEAR(3, exp2, 0.75, 1.681792830507429);
  NEAR(3, exp10, 0.75, 5.623413251903491);
  NEAR(3, expm1, 0.75, 1.1170000166126748);
  NEAR(3, log, 0.75, -0.2876820724517809);
  NEAR(3, log2, 0.75, -0.4150374992788438);
  NEAR(3, log10, 0.75, -0.12493873660829993);
  NEAR(2, log1p, 0.75, 0.5596157879354227);
  NEAR(4, sin, 100.0, -0.5063656411097588);
  NEAR(4, sinh, 0.75, 0.82231673193583);
  NEAR(5, tan, 0.75, 0.9315964599440725);
  NEAR(5, tanh, 0.75, 0.6351489523872873);
  NEAR(16, tgamma, 0.75, 1.2254167024651779);
  NEAR2(6, atan2, 5.5, 1.5, 1.3045442776439713);
  NEAR2(0, fmod, 5.5, 1.5, 1.0);
  NEAR2(4, hypot, 5.5, 1.5, 5.70087712549569);
  NEAR2(16, pow, 5.5, 1.5, 12.89864333951443);
  NEAR2(0, remainder, 5.5, 1.5, -0.5);
  CHECK(WITHIN(8192, half_exp(F(1)), M_E_F, int));
  CHECK(all(fmod((float8)(F(1), 2, 3, 4, 5, 6, 7, 8), (float8)5) ==
            (float8)(1, 2, 3, 4, 0, 1, 2, 3)));
  CHECK(all(exp2((float3)(F(1), 2, 3)) == (float3)(2, 4, 8)));
  CHECK(pow(F(NAN), F(0)) == 1 && pow(F(-1), F(INFINITY)) == 1);
  CHECK(signbit(sin(F(-0.0))) && hypot(F(NAN), F(INFINITY)) == INFINITY);
  CHECK(exp2(F(-140)) == 0x1p-140F);
  FINISH();
}
