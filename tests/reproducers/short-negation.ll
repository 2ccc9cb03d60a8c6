; The executor does not model ptxas, so the test looks for what it miscompiles.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK-NOT: {{neg|abs}}.s16
; LAUNCH: kernel=extend arg1=0x8000 out0=i32:-32768
; LAUNCH: kernel=extend arg1=5 out0=i32:-5
; LAUNCH: kernel=compare arg1=0x8000 arg2=0 out0=i32:7
; LAUNCH: kernel=magnitude arg1=-5 out0=i32:5
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @extend(ptr %o, i16 %x) {
  %negated = sub i16 0, %x
  %r = sext i16 %negated to i32
  store i32 %r, ptr %o
  ret void
}

define ptx_kernel void @compare(ptr %o, i16 %x, i16 %y) {
  %negated = sub i16 0, %x
  %less = icmp slt i16 %negated, %y
  %r = select i1 %less, i32 7, i32 9
  store i32 %r, ptr %o
  ret void
}

define ptx_kernel void @magnitude(ptr %o, i16 %x) {
  %magnitude = call i16 @llvm.abs(i16 %x, i1 false)
  %r = sext i16 %magnitude to i32
  store i32 %r, ptr %o
  ret void
}
