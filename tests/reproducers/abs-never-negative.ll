; The executor does not model ptxas, so the test looks for what it miscompiles.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK-NOT: abs.s
; LAUNCH: kernel=word arg1=0x80000000 out0=i32:7
; LAUNCH: kernel=word arg1=-3 out0=i32:9
; LAUNCH: kernel=double_word arg1=0x8000000000000000 out0=i32:7
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @word(ptr %o, i32 %x) {
  %magnitude = call i32 @llvm.abs(i32 %x, i1 false)
  %overflowed = icmp slt i32 %magnitude, 0
  %r = select i1 %overflowed, i32 7, i32 9
  store i32 %r, ptr %o
  ret void
}

define ptx_kernel void @double_word(ptr %o, i64 %x) {
  %magnitude = call i64 @llvm.abs(i64 %x, i1 false)
  %overflowed = icmp slt i64 %magnitude, 0
  %r = select i1 %overflowed, i32 7, i32 9
  store i32 %r, ptr %o
  ret void
}
