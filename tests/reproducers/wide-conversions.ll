; FLAGS: -O0 -passes=lower-wide-conversions
; LAUNCH: in0=i64:0,1 out1=f32:0x1p64
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out) {
  %wide = load i128, ptr %in
  %float = uitofp i128 %wide to float
  store float %float, ptr %out
  ret void
}
