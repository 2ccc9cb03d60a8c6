// Operations that are written once for the GPU and once for the host. nvcc
// compiles the first form to PTX, and the test compiles the second.

#ifndef NVPTX_OPT_TESTS_TOOL_FUZZ_EXECUTOR_SAMPLES_H
#define NVPTX_OPT_TESTS_TOOL_FUZZ_EXECUTOR_SAMPLES_H

#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define ANYWHERE __device__
#define EITHER(Device, Host) (Device)
#else
#include <algorithm>
#include <bit>
#include <cfenv>
#include <limits>
#define ANYWHERE
#define EITHER(Device, Host) (Host)
#endif

namespace samples {

template <typename To, typename From> ANYWHERE To as(From Value) {
  To Result{};
  memcpy(&Result, &Value,
         sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return Result;
}

#ifdef __CUDACC__
using Half = __half;
#else
using Half = _Float16;

template <typename Function> auto rounded(int Mode, Function Compute) {
  std::fesetround(Mode);
  volatile auto Result = Compute();
  std::fesetround(FE_TONEAREST);
  return Result;
}
#define ROUNDED(Mode, Value) rounded(FE_##Mode, [&] { return Value; })

template <typename To> To saturated(double Value) {
  using Limits = std::numeric_limits<To>;
  return static_cast<To>(
      std::clamp<long double>(Value, Limits::min(), Limits::max()));
}

inline uint32_t reversed(uint32_t Value) {
  uint32_t Result = 0;
  for (int Bit = 0; Bit < 32; ++Bit)
    Result |= (Value >> Bit & 1) << (31 - Bit);
  return Result;
}

/// Rounds to the upper half of the float.
inline float toBfloat(float Value) {
  auto Bits = as<uint32_t>(Value);
  return Value != Value
             ? Value
             : as<float>((Bits + 0x7fff + (Bits >> 16 & 1)) & ~0xffffU);
}
#endif

/// All NaNs count as one.
template <typename T> ANYWHERE uint64_t bits(T Value) {
  return std::isnan(Value) ? 1 : as<uint64_t>(Value);
}

struct Mixed {
  int8_t Small;
  double Wide;
  int16_t Row[5];
};

inline ANYWHERE __attribute__((noinline)) Mixed turn(Mixed M, unsigned Depth) {
  M.Row[Depth % 5] = static_cast<int16_t>(M.Row[(Depth + 1) % 5] + M.Small);
  M.Wide *= 0.5;
  return Depth ? turn(M, Depth - 1) : M;
}

inline ANYWHERE uint64_t throughCalls(uint64_t A, uint64_t B) {
  Mixed M =
      turn({static_cast<int8_t>(A), static_cast<double>(B), {1, -2, 3, -4, 5}},
           B % 7);
  return M.Row[A % 5] ^ bits(M.Wide);
}

inline ANYWHERE uint64_t throughSwitch(uint64_t A, uint64_t B) {
  static const int16_t Table[] = {-7, 300, 12, -30000};
  switch (A % 6) {
  case 0:
    return B * 3;
  case 1:
    return Table[B % 4];
  case 2:
    return B / 7;
  case 3:
    return static_cast<int64_t>(B) % 10;
  default:
    return ~B;
  }
}

constexpr unsigned ResultCount = 92;
/// The results from this one on are floats from the mathematical library.
constexpr unsigned FirstApproximate = 80;

inline ANYWHERE uint64_t *integers(uint64_t A, uint64_t B, uint64_t C,
                                   uint64_t *Out) {
  const auto U = static_cast<uint32_t>(A), V = static_cast<uint32_t>(B),
             W = static_cast<uint32_t>(C);
  const auto I = static_cast<int32_t>(A), J = static_cast<int32_t>(B);
  const auto L = static_cast<int64_t>(A), M = static_cast<int64_t>(B);
  const uint64_t Joined = uint64_t(V) << 32 | U;
  const auto Huge = static_cast<unsigned __int128>(A) << 64 | B;
  *Out++ = A * B + C;
  *Out++ = U * V - W;
  *Out++ = int64_t(I) * J + C;
  *Out++ = uint64_t(U) * V;
  *Out++ = EITHER(__mulhi(I, J), int64_t(I) * J >> 32);
  *Out++ =
      EITHER(__umul64hi(A, B), static_cast<unsigned __int128>(A) * B >> 64);
  *Out++ = EITHER(__mul64hi(L, M), static_cast<__int128>(L) * M >> 64);
  *Out++ = EITHER(__umul24(U, V), (U & 0xffffff) * (V & 0xffffff));
  *Out++ = J && J != -1 ? I / J ^ I % J : 0;
  *Out++ = M && M != -1 ? L / M ^ L % M : 0;
  *Out++ = B ? A / B + A % B : 0;
  *Out++ = static_cast<uint64_t>((Huge * (Huge + C)) >> C % 128);
  *Out++ = static_cast<uint64_t>(Huge / (C | 1));
  *Out++ = (L >> B % 64) ^ (A << C % 64) ^ (A >> C % 64);
  *Out++ = (I >> V % 32) + (U >> 5 & 0x7f);
  *Out++ = static_cast<int8_t>(A) * static_cast<int16_t>(B) +
           static_cast<uint8_t>(C);
  *Out++ = (I < J) + 2 * (U < V) + 4 * (L >= M) + 8 * (A > B && U != W);
  *Out++ = (I < J ? I : J) ^ (A > B ? A : B);
  *Out++ = L < 0 ? -A : A;
  *Out++ = EITHER(__popcll(A), std::popcount(A));
  *Out++ = EITHER(__clz(I) + 64 * __clzll(M),
                  std::countl_zero(U) + 64 * std::countl_zero(B));
  *Out++ = EITHER(__ffsll(L), A ? std::countr_zero(A) + 1 : 0);
  *Out++ = EITHER(__brev(U), reversed(U));
  *Out++ = EITHER(__funnelshift_l(U, V, W), Joined << W % 32 >> 32);
  *Out++ = EITHER(__funnelshift_rc(U, V, W),
                  static_cast<uint32_t>(Joined >> std::min(W, 32U)));
  *Out++ = EITHER(__byte_perm(U, V, W), Joined >> W % 8 * 8) & 0xff;
  *Out++ = EITHER(__sad(I, J, W),
                  W + static_cast<uint32_t>(std::abs(int64_t(I) - J)));
  *Out++ = EITHER(__dp2a_hi(U, V, W),
                  W + (U & 0xffff) * (V >> 16 & 0xff) + (U >> 16) * (V >> 24));
  *Out++ = throughCalls(A, B);
  *Out++ = throughSwitch(A, B);
  return Out;
}

inline ANYWHERE uint64_t *floats(uint64_t A, uint64_t B, uint64_t C,
                                 uint64_t *Out) {
  const auto X = as<float>(A), Y = as<float>(B), Z = as<float>(C);
  const auto D = as<double>(A), E = as<double>(B), F = as<double>(C);
  *Out++ = bits(X * Y + Z);
  *Out++ = bits(X / Y - Z);
  *Out++ = bits(D * E - D / F);
  *Out++ = bits(fmaf(X, Y, Z));
  *Out++ = bits(fma(D, E, F));
  *Out++ = bits(sqrtf(X));
  *Out++ = bits(sqrt(D));
  *Out++ = bits(fmodf(X, Y));
  *Out++ = bits(copysignf(fabsf(X), -1.0F));
  *Out++ = bits(X != X || Y != Y ? 0 : fminf(X, Y) + 0.0F);
  *Out++ = bits(floorf(X)) ^ bits(ceil(D));
  *Out++ = bits(rintf(X)) ^ bits(trunc(D));
  *Out++ = bits(roundf(X)) ^ bits(round(D));
  *Out++ = (X < Y) + 2 * !(X >= Y) + 4 * (D == E) + 8 * (D != F) +
           16 * std::isinf(D);
  *Out++ = bits(EITHER(__fadd_rd(X, Y), ROUNDED(DOWNWARD, X + Y)));
  *Out++ = bits(EITHER(__fmul_ru(X, Y), ROUNDED(UPWARD, X * Y)));
  *Out++ = bits(EITHER(__fdiv_rz(X, Y), ROUNDED(TOWARDZERO, X / Y)));
  *Out++ = bits(EITHER(__frcp_ru(X), ROUNDED(UPWARD, 1 / X)));
  *Out++ = bits(EITHER(__fsqrt_ru(X), ROUNDED(UPWARD, sqrtf(X))));
  *Out++ = bits(EITHER(__fmaf_rd(X, Y, Z), ROUNDED(DOWNWARD, fmaf(X, Y, Z))));
  *Out++ = bits(EITHER(__dsub_ru(D, E), ROUNDED(UPWARD, D - E)));
  *Out++ = bits(EITHER(__ddiv_rd(D, E), ROUNDED(DOWNWARD, D / E)));
  *Out++ = bits(EITHER(__dsqrt_rz(D), ROUNDED(TOWARDZERO, sqrt(D))));
  *Out++ = bits(EITHER(__fma_rz(D, E, F), ROUNDED(TOWARDZERO, fma(D, E, F))));
  *Out++ = bits(EITHER(__saturatef(X), X > 0 ? std::min(X, 1.0F) : 0));

  *Out++ = bits(static_cast<float>(D)) ^ bits(static_cast<double>(Y));
  *Out++ = bits(static_cast<float>(A)) ^
           bits(static_cast<double>(static_cast<int64_t>(B)));
  *Out++ = bits(
      EITHER(__double2float_rd(D), ROUNDED(DOWNWARD, static_cast<float>(D))));
  *Out++ = bits(
      EITHER(__ll2float_ru(A),
             ROUNDED(UPWARD, static_cast<float>(static_cast<int64_t>(A)))));
  *Out++ = X != X ? 0 : EITHER(__float2int_rn(X), saturated<int32_t>(rintf(X)));
  *Out++ =
      X != X ? 0 : EITHER(__float2ull_ru(X), saturated<uint64_t>(ceilf(X)));
  *Out++ = D != D ? 0 : EITHER(__double2ll_rd(D), saturated<int64_t>(floor(D)));
  *Out++ = D != D ? 0 : EITHER(__double2uint_rz(D), saturated<uint32_t>(D));
  return Out;
}

inline ANYWHERE uint64_t *shortFloats(uint64_t A, uint64_t B, uint64_t C,
                                      uint64_t *Out) {
  const auto G = as<Half>(A), H = as<Half>(B), K = as<Half>(C);
  const auto X = as<float>(A);
  const auto P = as<float>(A << 16), Q = as<float>(B << 16);
  auto Wide = [](auto Value) { return bits(static_cast<float>(Value)); };
  *Out++ = Wide(static_cast<Half>(G + H));
  *Out++ = Wide(static_cast<Half>(G * H));
  *Out++ = Wide(static_cast<Half>(X));
  *Out++ = Wide(static_cast<Half>(as<double>(B)));
  *Out++ = (G < H) + 2 * (G == K);
  *Out++ =
      Wide(EITHER(__hfma(G, H, K),
                  static_cast<Half>(fma(double(G), double(H), double(K)))));
  *Out++ = Wide(EITHER(__hsub2(__half2(K, G), __half2(G, H)).y,
                       static_cast<Half>(G - H)));
  *Out++ = Wide(EITHER(__hlt2(__half2(K, G), __half2(G, H)).y, G < H));
  *Out++ = Wide(EITHER(__floats2half2_rn(X, P).x, static_cast<Half>(X)));
  *Out++ = Wide(EITHER(__float2bfloat16(X), toBfloat(X)));
  *Out++ = Wide(EITHER(__nv_bfloat16(P) + __nv_bfloat16(Q), toBfloat(P + Q)));
  *Out++ = EITHER(__nv_bfloat16(P) > __nv_bfloat16(Q), P > Q);
  return Out;
}

inline ANYWHERE void library(uint64_t A, uint64_t B, uint64_t *Out) {
  const auto X = as<float>(A), Y = as<float>(B);
  const auto D = as<double>(A), E = as<double>(B);
  for (double Result : {sin(D), exp(D), log(D), cbrt(D), atan2(D, E), erf(D)})
    *Out++ = bits(static_cast<float>(Result));
  for (float Result :
       {cosf(X), expf(X), log2f(X), tanhf(X), hypotf(X, Y), asinf(X)})
    *Out++ = bits(Result);
}

/// Fills some of `ResultCount` results.
inline ANYWHERE void compute(const uint64_t *In, uint64_t *Out) {
  uint64_t *Next = integers(In[0], In[1], In[2], Out);
  Next = floats(In[0], In[1], In[2], Next);
  shortFloats(In[0], In[1], In[2], Next);
  library(In[0], In[1], Out + FirstApproximate);
}

} // namespace samples

#endif
