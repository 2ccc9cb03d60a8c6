; FLAGS: -O0 -mcpu=sm_90
; Only the instructions show an ordering or a scope.
; CHECK: fence.sc.sys
; CHECK: atom{{.*}}.sys
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 seq_cst
  ret void
}
