; The executor does not model ptxas, so the test looks for what it miscompiles.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK-NOT: 0x5419
; LAUNCH: arg2=0x8000 arg3=0x1234 out0=i32:0x123480FF out1=i32:0x100
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %all, ptr %o, i32 %x, i32 %y) {
  %bytes = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 u0x5419)
  store i32 %bytes, ptr %all
  %sign = and i32 %bytes, 255
  %r = add i32 %sign, 1
  store i32 %r, ptr %o
  ret void
}
