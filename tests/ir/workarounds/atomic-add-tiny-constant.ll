; FLAGS: -O0
; FLAGS: -O3
; CHECK-NOT: atom{{.*}}.add
; CHECK: fence.sc.sys
; CHECK: atom{{.*}}.cas
; LAUNCH: in0=f32:0x1p-130 out0=f32:0x1p-130 out1=f32:0x1p-130
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %sum, ptr %out) {
  %old = atomicrmw fadd ptr %sum, float 0.0 seq_cst
  store float %old, ptr %out
  ret void
}
