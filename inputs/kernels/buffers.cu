// Fills and compares the buffers of scripts/time_kernels.py, which are too large to bring to the host.
#include "harness.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

// In the order of the script's ELEMENTS.
enum Element { u32, f16, bf16, f32, f64 };

template <typename Visit> __device__ void for_each_element(Element element, size_t bytes, Visit visit) {
  auto walk = [&](auto zero) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < bytes / sizeof zero; i += gridDim.x * blockDim.x)
      visit(zero, i);
  };
  switch (element) {
  case u32: return walk(0u);
  case f16: return walk(__half());
  case bf16: return walk(__nv_bfloat16());
  case f32: return walk(0.f);
  case f64: return walk(0.);
  }
}

extern "C" __global__ void fill(void *buffer, Element element, size_t bytes, double bound, unsigned seed) {
  for_each_element(element, bytes, [&](auto zero, size_t i) {
    using T = decltype(zero);
    static_cast<T *>(buffer)[i] = T(scramble(scramble(i + 1) + seed) / 4294967296. * bound);
  });
}

// Keeps the GPU busy while the host queues launches, so that their time is not the host's.
extern "C" __global__ void idle(long long cycles) {
  for (long long start = clock64(); blockIdx.x + threadIdx.x == 0 && clock64() - start < cycles;) {
  }
}

// Counts the elements that differ at all, and those that differ by more than rounding explains.
extern "C" __global__ void compare(const void *got, const void *want, Element element, size_t bytes,
                                   unsigned *counts) {
  const double tolerance = element == u32 ? 0 : element == f16 || element == bf16 ? 2e-2 : 1e-3;
  unsigned unequal = 0, far = 0;
  for_each_element(element, bytes, [&](auto zero, size_t i) {
    using T = decltype(zero);
    double a = static_cast<const T *>(got)[i], b = static_cast<const T *>(want)[i];
    if (a == b || (isnan(a) && isnan(b))) return;
    unequal++;
    far += isinf(b) || !(fabs(a - b) <= tolerance * (1 + fabs(b)));
  });
  if (unequal) atomicAdd(&counts[0], unequal);
  if (far) atomicAdd(&counts[1], far);
}
