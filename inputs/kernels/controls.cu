// Ordinary kernels with nothing to gain, which must not get slower.
#include "harness.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include <numeric>

constexpr int side = 1024, tile = 16, bins = 256;

extern "C" __global__ void matmul(const float *a, const float *b, float *c, int n) {
  __shared__ float left[tile][tile], right[tile][tile];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__host__ __device__ inline float smoothed(const float *in, int x, int y, int n) {
  int i = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return in[i];
  return .2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

extern "C" __global__ void stencil(const float *__restrict__ in, float *__restrict__ out, int n) {
  int x = blockIdx.x * tile + threadIdx.x, y = blockIdx.y * tile + threadIdx.y;
  out[y * n + x] = smoothed(in, x, y, n);
}

extern "C" __global__ void histogram(const int *keys, int *counts, int n) {
  __shared__ int own[bins];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * bins + threadIdx.x; i < n; i += gridDim.x * bins) atomicAdd(&own[keys[i] % bins], 1);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

// CUB first says how much scratch memory it wants.
template <typename Call> void measure_cub(const char *name, int *result, const std::vector<int> &want, Call call) {
  size_t size = 0;
  void *scratch = nullptr;
  check_cuda(call(scratch, size));
  check_cuda(cudaMalloc(&scratch, size));
  measure(name, result, want, [&] { check_cuda(call(scratch, size)); });
}

int main() {
  constexpr int wide = 4 * side, n = wide * wide;
  std::vector<float> values = tabulate(n, fraction);
  float *in = on_device(values), *results = device_array<float>(n);
  dim3 block(tile, tile);

  const float *a = values.data(), *b = a + side * side;
  std::vector<float> expected(side * side);
  for (int row = 0; row < side; row++)
    for (int k = 0; k < side; k++)
      for (int column = 0; column < side; column++)
        expected[row * side + column] += a[row * side + k] * b[k * side + column];
  measure("matmul", results, expected,
          [&] { matmul<<<dim3(side / tile, side / tile), block>>>(in, in + side * side, results, side); });

  expected.resize(n);
  for (int i = 0; i < n; i++) expected[i] = smoothed(values.data(), i % wide, i / wide, wide);
  measure("stencil", results, expected,
          [&] { stencil<<<dim3(wide / tile, wide / tile), block>>>(in, results, wide); });

  std::vector<int> host_keys = tabulate(n, [](int i) -> int { return scramble(i) >> 8; });
  std::vector<int> host_small = tabulate(n, [](int i) -> int { return scramble(i) >> 28; });
  int *keys = on_device(host_keys), *small = on_device(host_small), *out = device_array<int>(n);
  std::vector<int> want(bins);
  for (int key : host_keys) want[key % bins]++;
  measure("histogram", out, want, [&] {
    check_cuda(cudaMemsetAsync(out, 0, bins * sizeof(int)));
    histogram<<<1024, bins>>>(keys, out, n);
  });

  want = host_keys;
  std::sort(want.begin(), want.end());
  measure_cub("radix_sort", out, want,
              [&](void *scratch, size_t &size) { return cub::DeviceRadixSort::SortKeys(scratch, size, keys, out, n); });

  std::partial_sum(host_small.begin(), host_small.end(), want.begin());
  measure_cub("cub_scan", out, want,
              [&](void *scratch, size_t &size) { return cub::DeviceScan::InclusiveSum(scratch, size, small, out, n); });
}
