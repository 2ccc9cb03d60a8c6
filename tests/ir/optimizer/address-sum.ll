; The address is whole before the division starts.
; FLAGS: -mcpu=sm_90
; CHECK: {{(mad.lo|add).s64}}
; CHECK: {{(mad.lo|add).s64}}
; CHECK: div.
; LAUNCH: arg2=7 arg3=3

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out, i64 %x, i64 %y) {
  %a = mul i64 %x, %y
  %b = mul i64 %x, %x
  %q = udiv i64 %x, %y
  store i64 %q, ptr %out
  %first = getelementptr i8, ptr %in, i64 %a
  %second = getelementptr i8, ptr %first, i64 %b
  %v = load i8, ptr %second
  store i8 %v, ptr %out
  ret void
}
