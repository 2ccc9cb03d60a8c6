; The difference is computed in 32 bits, with no 16-bit minimum and maximum.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: in0=i8:3,250 out1=i32:247
; LAUNCH: in0=i8:255,0 out1=i32:255
; CHECK-NOT: {{min|max}}.{{[us]}}16
; CHECK: abs.s32

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out) {
  %a = load i8, ptr %in
  %second = getelementptr i8, ptr %in, i32 1
  %b = load i8, ptr %second
  %a.wide = zext i8 %a to i32
  %b.wide = zext i8 %b to i32
  %d = sub nsw i32 %a.wide, %b.wide
  %v = call i32 @llvm.abs.i32(i32 %d, i1 true)
  store i32 %v, ptr %out
  ret void
}
