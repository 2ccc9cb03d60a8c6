; FLAGS: -O0
; CHECK-COUNT-2: ld.volatile
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %flag) {
  %first = load volatile i1, ptr %flag
  %second = load volatile i1, ptr %flag
  ret void
}
