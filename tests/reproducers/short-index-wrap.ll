; The executor does not model ptxas, so the test looks for what it miscompiles.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK-NOT: cvt.u64.u16
; LAUNCH: kernel=sum arg2=0xffff in1=i8:5,6,7 out0=i8:6
; LAUNCH: kernel=sum arg2=0 in1=i8:5,6,7 out0=i8:7
; LAUNCH: kernel=shifted arg2=0x1000 in1=i8:5,6,7 out0=i8:6
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @sum(ptr %o, ptr %table, i16 %x) {
  %index = add i16 %x, 2
  %wide = zext i16 %index to i64
  %place = getelementptr inbounds i8, ptr %table, i64 %wide
  %r = load i8, ptr %place
  store i8 %r, ptr %o
  ret void
}

define ptx_kernel void @shifted(ptr %o, ptr %table, i16 %x) {
  %row = shl i16 %x, 4
  %index = or i16 %row, 1
  %wide = zext i16 %index to i64
  %place = getelementptr inbounds i8, ptr %table, i64 %wide
  %r = load i8, ptr %place
  store i8 %r, ptr %o
  ret void
}
