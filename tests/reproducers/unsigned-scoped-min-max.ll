; This is what clang makes of an unsigned atomicMin_block.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: in0=i32:-1 out0=i32:5
target triple = "nvptx64-nvidia-cuda"

define internal i32 @_ZL18__uAtomicMin_blockPjj(ptr %p, i32 %v) {
  %old = call i32 @llvm.nvvm.atomic.min.gen.i.cta.i32.p0(ptr %p, i32 %v)
  ret i32 %old
}

define ptx_kernel void @k(ptr %p) {
  call i32 @_ZL18__uAtomicMin_blockPjj(ptr %p, i32 5)
  ret void
}
