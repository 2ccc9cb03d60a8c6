; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg1=5 arg2=0x100000000 out0=i64:0
; LAUNCH: arg1=5 arg2=1 out0=i64:2
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i64 %x, i64 %n) {
  %fits = icmp ult i64 %n, 64
  %moved = lshr i64 %x, %n
  %r = select i1 %fits, i64 %moved, i64 0
  store i64 %r, ptr %out
  ret void
}
