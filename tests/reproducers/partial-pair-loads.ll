; FLAGS: -O0 -mcpu=sm_100
; LAUNCH: in0=i16:1,2,3 out1=i16:1,2,3
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out) {
  %v = load <3 x half>, ptr %in, align 2
  %frozen = freeze <3 x half> %v
  store <3 x half> %frozen, ptr %out, align 2
  ret void
}
