; The executor does not model ptxas, so the test looks for what it miscompiles.
; FLAGS: -mcpu=sm_90
; CHECK-NOT: min.s16
; LAUNCH: arg1=32 arg2=7 out0=i32:7
; LAUNCH: arg1=-2 arg2=7 out0=i32:-2
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %o, i16 %x, i32 %y) {
  %clamped = call i16 @llvm.smin(i16 %x, i16 4)
  %wide = sext i16 %clamped to i32
  %at_limit = icmp eq i32 %wide, 4
  %r = select i1 %at_limit, i32 %y, i32 %wide
  store i32 %r, ptr %o
  ret void
}
