; FLAGS: -O3
; CHECK-NOT: ld.global.b64
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out) {
  %whole = load [2100 x i64], ptr %in, align 2
  %member = extractvalue [2100 x i64] %whole, 1
  store i64 %member, ptr %out
  ret void
}
