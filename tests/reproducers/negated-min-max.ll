; The executor does not model ptxas, so the test looks for the negation that it loses.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK-NOT: neg.s32
; LAUNCH: arg1=-9 arg2=1 arg3=2 out0=i32:9
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i32 %x, i32 %y, i32 %z) {
  %minus = sub i32 0, %x
  %first = call i32 @llvm.smax.i32(i32 %y, i32 %minus)
  %r = call i32 @llvm.smax.i32(i32 %first, i32 %z)
  store i32 %r, ptr %out
  ret void
}
