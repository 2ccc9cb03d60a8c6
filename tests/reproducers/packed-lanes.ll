; FLAGS: -O0
; LAUNCH: in0=i8:1,0,1,1 out1=i8:0x0d
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out) {
  %bytes = load <4 x i8>, ptr %in
  %bits = trunc <4 x i8> %bytes to <4 x i1>
  store <4 x i1> %bits, ptr %out
  ret void
}
