; FLAGS: -mcpu=sm_90 -O3
; CHECK: st.volatile.global.b8
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %p) {
  store i32 0, ptr %p
  store volatile i8 1, ptr %p
  ret void
}
