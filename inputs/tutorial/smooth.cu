#include <cstdio>

struct Filter {
  float weights[32];
};

// Gives one weight a boost, and then applies the weight that each value picks.
extern "C" __global__ void smooth(Filter filter, int boosted, float *values) {
#ifdef FIXED
  int picked = int(values[threadIdx.x]) & 31;
  values[threadIdx.x] *= filter.weights[picked] * (picked == boosted ? 2 : 1);
#else
  filter.weights[boosted] *= 2;
  int picked = int(values[threadIdx.x]) & 31;
  values[threadIdx.x] *= filter.weights[picked];
#endif
}

int main() {
  Filter filter = {{1, 10, 100, 1000}};
  float *values;
  if (cudaError_t error = cudaMallocManaged(&values, 4 * sizeof(float)))
    return puts(cudaGetErrorString(error)), 1;
  for (int i = 0; i < 4; ++i)
    values[i] = i;
  smooth<<<1, 4>>>(filter, 2, values);
  cudaDeviceSynchronize();
  printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);
}
