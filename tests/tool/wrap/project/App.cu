#include <cstdio>

__device__ int reflect(const char *) asm("__nvvm_reflect");

struct Weights {
  int Of[4];
};

// The host finds a static kernel by a name that both compiles must agree on.
static __global__ void weigh(int *Out, Weights W) {
  Out[threadIdx.x] = W.Of[threadIdx.x % 4] * threadIdx.x;
}

extern "C" __global__ void describe(int *Out, int Square) {
#ifdef __CUDA_ARCH__
  Out[0] = __CUDA_ARCH__;
  // LLVM's own back end answers 0.
  Out[1] = reflect("__CUDA_PREC_DIV");
  Out[2] = lrintf(sqrtf(Square));
#endif
}

int main(int Count, char **) {
  if (Count > 1) {
    int *Out = nullptr;
    cudaMalloc(&Out, 32 * sizeof(int));
    weigh<<<1, 32>>>(Out, {{1, 2, 3, 4}});
    describe<<<1, 1>>>(Out, 49);
  }
  std::puts("the host code runs");
}
