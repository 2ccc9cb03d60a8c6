// Thrust calls whose functors carry a table by value.
#include "harness.h"

#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <algorithm>
#include <numeric>

struct Table {
  int entry[32];
  __host__ __device__ int operator[](int key) const { return entry[key & 31]; }
};

struct Lookup {
  Table table;
  __host__ __device__ int operator()(int x) const { return x + table[x]; }
};

struct RanksLower {
  Table rank;
  __host__ __device__ bool operator()(int a, int b) const {
    return rank[a] != rank[b] ? rank[a] < rank[b] : a < b;
  }
};

// Associative and commutative, as scan and reduce require.
struct HigherRanked {
  RanksLower lower;
  __host__ __device__ int operator()(int a, int b) const { return lower(a, b) ? b : a; }
};

int main() {
  constexpr int n = 1 << 24;
  Table table;
  for (int i = 0; i < 32; i++) table.entry[i] = i * 13 % 32;
  Lookup lookup{table};
  RanksLower lower{table};
  HigherRanked higher{lower};

  std::vector<int> values = tabulate(n, [](int i) -> int { return scramble(i) >> 8; });
  int *in = on_device(values), *out = device_array<int>(n);
  std::vector<int> want(n);

  std::transform(values.begin(), values.end(), want.begin(), lookup);
  measure("transform", out, want, [&] { thrust::transform(thrust::device, in, in + n, out, lookup); });

  std::partial_sum(values.begin(), values.end(), want.begin(), higher);
  measure("scan", out, want, [&] { thrust::inclusive_scan(thrust::device, in, in + n, out, higher); });

  int highest = 0;
  measure("reduce", &highest, std::vector<int>{want.back()},
          [&] { highest = thrust::reduce(thrust::device, in, in + n, 0, higher); });

  want = values;
  std::sort(want.begin(), want.end(), lower);
  measure("sort", out, want, [&] {
    cudaMemcpy(out, in, n * sizeof(int), cudaMemcpyDefault);
    thrust::sort(thrust::device, out, out + n, lower);
  });
}
