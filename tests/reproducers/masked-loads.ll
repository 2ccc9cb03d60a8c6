; FLAGS: -O0 -mcpu=sm_100 -mattr=+ptx88
; LAUNCH: in0=i64:1,2,3,4 out1=i64:1,77,3,77
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %in, ptr %out) {
  %v = call <4 x i64> @llvm.masked.load(ptr addrspace(1) align 32 %in, <4 x i1> <i1 1, i1 0, i1 1, i1 0>, <4 x i64> splat (i64 77))
  store <4 x i64> %v, ptr %out
  ret void
}
