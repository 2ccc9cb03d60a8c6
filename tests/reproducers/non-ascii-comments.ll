; ptxas must accept the comment.
; FLAGS: -O0
; CHECK: membar.gl; // gr

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k() {
  call void asm sideeffect "membar.gl; // gr\C3\B6\C3\9Fe", ""()
  ret void
}
