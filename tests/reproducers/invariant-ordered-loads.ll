; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK: ld.volatile.global
; LAUNCH: in0=i32:4 out1=i32:4
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr noalias readonly %flag, ptr %out) {
entry:
  br label %poll
poll:
  %v = load volatile i32, ptr %flag
  %idle = icmp eq i32 %v, 0
  br i1 %idle, label %poll, label %done
done:
  store i32 %v, ptr %out
  ret void
}
