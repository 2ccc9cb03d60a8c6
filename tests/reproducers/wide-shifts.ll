; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: kernel=subset arg1=64 arg2=0 out0=i32:1
; LAUNCH: kernel=subset arg1=3 arg2=7 out0=i32:0
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @subset(ptr %o, i32 %n, i64 %x) {
  %amount = zext i32 %n to i128
  %bit = shl i128 1, %amount
  %low = trunc i128 %bit to i64
  %common = and i64 %low, %x
  %contained = icmp eq i64 %common, %low
  %r = zext i1 %contained to i32
  store i32 %r, ptr %o
  ret void
}
