; ptxas would unroll the loop of batches, and double the kernel's registers.
; FLAGS: -mcpu=sm_90
; LAUNCH: arg2=22 in0=i32:1,2,3,4,5,6 in1=i32:0,0,0,0,0,0,9 out1=i32:1,2,3,4,5,6,9
; CHECK: .pragma "nounroll"

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %from, ptr %to, i32 %bytes) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 %bytes, i1 false)
  ret void
}
