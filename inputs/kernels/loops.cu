// Ordinary loops, one for each thing that the optimiser does differently from LLVM's.
#include "harness.h"

constexpr int side = 4096, n = side * side, threads = 256;

// No peer unrolls a loop whose stride is the size of the block.
extern "C" __global__ void row_norm(const float *in, float *out, int width) {
  float sum = 0;
  for (int i = threadIdx.x; i < width; i += blockDim.x) sum += in[(size_t)blockIdx.x * width + i];
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// y may overlap a or x, so both peers store it in each turn.
extern "C" __global__ void column_sums(const float *a, const float *x, float *y, int rows, int pitch) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = 0;
  for (int j = 0; j < rows; j++) y[i] += a[j * pitch + i] * x[j];
}

// Here the sum does lie among the terms.
extern "C" __global__ void own_row_sums(const float *in, float *rows, int width, int place) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float *row = rows + (size_t)i * width;
  for (int j = 0; j < width; j++) row[j] = in[j] + i;
  for (int j = 0; j < width; j++) row[place] += row[j];
}

extern "C" __global__ void transpose(const float *in, float *out, long long count, long long width) {
  for (long long i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    out[i] = in[i % width * width + i / width];
}

// The sums are beyond LLVM's budget for full unrolling.
extern "C" __global__ void outer_products(const float *in, float *out, int steps) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, all = gridDim.x * blockDim.x;
  float sums[8][12] = {};
  for (int k = 0; k < steps; k++)
    for (int i = 0; i < 8; i++)
      for (int j = 0; j < 12; j++) sums[i][j] += in[k * 8 + i] * in[t + (k * 12 + j) * threads];
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 12; j++) out[(i * 12 + j) * all + t] = sums[i][j];
}

extern "C" __global__ void neighbours(const float *in, float *out, int depth) {
  __shared__ float row[threads];
  float sum = 0;
#pragma unroll 4
  for (int z = 0; z < depth; z++) {
    row[threadIdx.x] = in[(blockIdx.x * depth + z) * threads + threadIdx.x];
    __syncthreads();
    sum += row[threadIdx.x ^ 1];
    __syncthreads();
  }
  out[blockIdx.x * threads + threadIdx.x] = sum;
}

template <typename Term> float sum_of(int count, Term term) {
  float sum = 0;
  for (int k = 0; k < count; k++) sum += term(k);
  return sum;
}

int main() {
  std::vector<float> in = tabulate(n, fraction);
  float *input = on_device(in), *out = device_array<float>(n);

  constexpr int width = 16 * threads, rows = n / width;
  measure("row_norm", out, tabulate(rows * threads, [&](int i) {
            return sum_of(16, [&](int k) { return in[i / threads * width + k * threads + i % threads]; });
          }),
          [&] { row_norm<<<rows, threads>>>(input, out, width); });

  constexpr int pitch = n / 64;
  measure("column_sums", out,
          tabulate(pitch, [&](int i) { return sum_of(64, [&](int j) { return in[j * pitch + i] * in[j]; }); }),
          [&] { column_sums<<<pitch / threads, threads>>>(input, input, out, 64, pitch); });

  std::vector<float> own = tabulate(n, [&](int i) { return in[i % 64] + i / 64; });
  for (int i = 0; i < n; i++) own[i / 64 * 64 + 20] += own[i];
  measure("own_row_sums", out, own, [&] { own_row_sums<<<pitch / threads, threads>>>(input, out, 64, 20); });

  measure("transpose", out, tabulate(n, [&](int i) { return in[i % side * side + i / side]; }),
          [&] { transpose<<<1024, threads>>>(input, out, n, side); });

  constexpr int all = 512 * threads;
  measure("outer_products", out, tabulate(96 * all, [&](int e) {
            return sum_of(32, [&](int k) {
              return in[k * 8 + e / all / 12] * in[e % all + (k * 12 + e / all % 12) * threads];
            });
          }),
          [&] { outer_products<<<all / threads, threads>>>(input, out, 32); });

  measure("neighbours", out, tabulate(rows * threads, [&](int i) {
            return sum_of(15, [&](int z) { return in[(i / threads * 15 + z) * threads + (i % threads ^ 1)]; });
          }),
          [&] { neighbours<<<rows, threads>>>(input, out, 15); });
}
