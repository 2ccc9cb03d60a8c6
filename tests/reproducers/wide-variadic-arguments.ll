; FLAGS: -O0 -S
; Only IR output needs this, for llc. In our own back end, lone-bit-stores
; repairs the store that packs the argument.
; CHECK: call void (i32, ...) @variadic(i32 0, ptr byval(i129)
target triple = "nvptx64-nvidia-cuda"

declare void @variadic(i32, ...)

define ptx_kernel void @k(i32 %x) {
  %wide = sext i32 %x to i129
  call void (i32, ...) @variadic(i32 0, i129 %wide)
  ret void
}
