// Host support for the benchmark programs. Each prints a line
// "name microseconds ok|wrong" per measurement.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check_cuda(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

// Well-mixed bits that depend only on the index.
__host__ __device__ inline unsigned scramble(unsigned x) {
  x = (x ^ x >> 15) * 0x9e3779b1u;
  return (x ^ x >> 13) * 0x85ebca77u;
}

inline float fraction(int i) { return (scramble(i) >> 8) / 16777216.f; }

template <typename Fill> auto tabulate(int count, Fill fill) {
  std::vector<decltype(fill(0))> values(count);
  for (int i = 0; i < count; i++) values[i] = fill(i);
  return values;
}

template <typename T> T *device_array(size_t count) {
  T *array = nullptr;
  check_cuda(cudaMalloc(&array, count * sizeof(T)));
  return array;
}

template <typename T> T *on_device(const std::vector<T> &values) {
  T *array = device_array<T>(values.size());
  check_cuda(cudaMemcpy(array, values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
  return array;
}

inline bool agrees(int got, int want) { return got == want; }
inline bool agrees(float got, float want) { return std::fabs(got - want) <= 1e-4f * (1 + std::fabs(want)); }

// Reports the median time of a run, over 15 batches that hide the delay of a launch, and whether
// `result`, in either memory, then holds what the host computed.
template <typename T, typename Run>
void measure(const char *name, T *result, const std::vector<T> &want, Run run) {
  constexpr int batch = 5;
  // What an earlier kernel left must not pass for this one's result.
  std::vector<T> got(want.size(), T(-1));
  size_t bytes = got.size() * sizeof(T);
  check_cuda(cudaMemcpy(result, got.data(), bytes, cudaMemcpyDefault));

  cudaEvent_t start, stop;
  check_cuda(cudaEventCreate(&start));
  check_cuda(cudaEventCreate(&stop));
  std::vector<float> milliseconds(15);
  for (float &elapsed : milliseconds) {
    run();
    check_cuda(cudaEventRecord(start));
    for (int i = 0; i < batch; i++) run();
    check_cuda(cudaEventRecord(stop));
    check_cuda(cudaEventSynchronize(stop));
    check_cuda(cudaEventElapsedTime(&elapsed, start, stop));
  }
  check_cuda(cudaGetLastError());
  std::sort(milliseconds.begin(), milliseconds.end());
  check_cuda(cudaMemcpy(got.data(), result, bytes, cudaMemcpyDefault));
  bool ok = std::equal(want.begin(), want.end(), got.begin(), [](T a, T b) { return agrees(b, a); });
  std::printf("%s %.1f %s\n", name, 1000 * milliseconds[milliseconds.size() / 2] / batch, ok ? "ok" : "wrong");
}
