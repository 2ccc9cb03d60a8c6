; FLAGS: -O0
; LAUNCH: in0=i32:1,2 out1=i32:1,5,8,2,6,9
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out) {
  %v = load <2 x i32>, ptr %in
  %mixed = call <6 x i32> @llvm.vector.interleave3(<2 x i32> %v, <2 x i32> <i32 5, i32 6>, <2 x i32> <i32 8, i32 9>)
  store <6 x i32> %mixed, ptr %out, align 4
  ret void
}
