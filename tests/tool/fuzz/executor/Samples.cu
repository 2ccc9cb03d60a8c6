// Kernels for NvccTest.cpp, which computes on the host what each must leave.

#include "Samples.h"

#include <cassert>
#include <cstdio>

extern "C" __global__ void arithmetic(const uint64_t *__restrict__ In,
                                      uint64_t *Out) {
  unsigned Id = blockIdx.x * blockDim.x + threadIdx.x;
  samples::compute(In + 3 * Id, Out + samples::ResultCount * Id);
}

extern "C" __global__ void warps(const int *In, int *Out) {
  int Own = In[threadIdx.x];
  Out += 10 * threadIdx.x;
  *Out++ = __shfl_up_sync(~0U, Own, 3, 8);
  *Out++ = __shfl_down_sync(~0U, Own, 5, 16);
  *Out++ = __shfl_xor_sync(~0U, Own, 9);
  *Out++ = __shfl_sync(~0U, Own, 6, 4);
  unsigned Odd = __ballot_sync(~0U, Own & 1);
  *Out++ = Odd;
  *Out++ = __match_any_sync(~0U, Own & 3);
  *Out++ = __reduce_min_sync(~0U, Own);
  *Out++ = Own & 1 ? __reduce_add_sync(Odd, Own) : __all_sync(~Odd, Own > 0);
  *Out++ = __syncthreads_count(Own > 0);
  *Out++ = __syncthreads_or(threadIdx.x == 40);
}

__constant__ int Weights[3] = {2, -3, 5};
__device__ int Lock, Guarded;
__device__ int *GuardedAddress = &Guarded;

extern "C" __global__ void blocks(const int *In, int *Out) {
  extern __shared__ int Partial[];
  __shared__ unsigned Turns;
  unsigned Size = blockDim.x * blockDim.y * blockDim.z;
  unsigned Id =
      (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  Partial[Id] = In[Id] * Weights[Id % 3];
  if (Id == 0)
    Turns = 0;
  for (unsigned Half = Size / 2; Half; Half /= 2) {
    __syncthreads();
    if (Id < Half)
      Partial[Id] += Partial[Id + Half];
  }
  atomicInc(&Turns, 99);
  atomicMax(Out + 1, In[Id]);
  atomicAdd(reinterpret_cast<float *>(Out + 2), 0.5F);
  while (atomicCAS(&Lock, 0, 1))
    ;
  Out[3] = ++*GuardedAddress;
  __threadfence();
  atomicExch(&Lock, 0);
  __syncthreads();
  if (Id == 0) {
    atomicAdd(Out, Partial[0] * (1 + blockIdx.y + 2 * blockIdx.z));
    Out[4] = Turns;
  }
}

struct Shape {
  __device__ virtual int corners() const = 0;
};
struct Triangle : Shape {
  __device__ int corners() const override { return 3; }
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

extern "C" __global__ void runtime(int Limit) {
  Shape *Made = threadIdx.x ? static_cast<Shape *>(new Square) : new Triangle;
  printf("%s %02d %lld %5.2f %c\n", "corners", Made->corners(), -1LL << 40, 1.5,
         'x');
  assert(Made->corners() <= Limit);
  free(Made);
}

/// Multiplies a matrix of 16 by 16 with the transpose of one of 8 by 16.
extern "C" __global__ void matrices(const int *In, float *Out) {
  __shared__ __align__(16) __half Rows[24][16];
  unsigned Lane = threadIdx.x, A[4], B[2];
  for (unsigned Index = Lane; Index < 24 * 16; Index += 32)
    Rows[Index / 16][Index % 16] = In[Index];
  __syncwarp();
  unsigned OfA = __cvta_generic_to_shared(&Rows[Lane % 16][Lane / 16 * 8]);
  unsigned OfB = __cvta_generic_to_shared(&Rows[16 + Lane % 8][Lane & 8]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(A[0]), "=r"(A[1]), "=r"(A[2]), "=r"(A[3])
               : "r"(OfA));
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0,%1}, [%2];"
               : "=r"(B[0]), "=r"(B[1])
               : "r"(OfB));
  float D[4] = {1, 1, 1, 1};
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
               "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
               : "+f"(D[0]), "+f"(D[1]), "+f"(D[2]), "+f"(D[3])
               : "r"(A[0]), "r"(A[1]), "r"(A[2]), "r"(A[3]), "r"(B[0]),
                 "r"(B[1]));
  for (unsigned Index = 0; Index < 4; ++Index)
    Out[(Lane / 4 + Index / 2 * 8) * 8 + Lane % 4 * 2 + Index % 2] = D[Index];
}
