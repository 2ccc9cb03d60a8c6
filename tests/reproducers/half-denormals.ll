; FLAGS: -O0 --ftz
; CHECK: mul.rn.f16

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, half %a, half %b) {
  %product = fmul half %a, %b
  store half %product, ptr %out
  ret void
}
