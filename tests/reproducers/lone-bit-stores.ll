; FLAGS: -O0 -passes=legalize-operations
; LAUNCH: arg1=-2 out0=i64:-2,-1
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i32 %x) {
  %wide = sext i32 %x to i129
  store i129 %wide, ptr %out
  ret void
}
