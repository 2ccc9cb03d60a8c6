; Only the lowest bit is used, so the shift is selected as a logical one.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg1=5 arg2=0x100000000 out0=i64:0
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i64 %x, i64 %n) {
  %moved = ashr i64 %x, %n
  %far = icmp ugt i64 %n, 63
  %r = select i1 %far, i64 0, i64 %moved
  %bit = and i64 %r, 1
  store i64 %bit, ptr %out
  ret void
}
