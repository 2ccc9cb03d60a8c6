; A denormal input counts as zero, and a denormal result is kept.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg1=f32:-0x1p-130 arg2=f32:0x1p100 out0=f32:-0
; LAUNCH: arg1=f32:0x1p-100 arg2=f32:0x1p-30 out0=f32:0x1p-130
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, float %x, float %y) "denormal-fp-math-f32"="ieee,preserve-sign" {
  %r = fmul float %x, %y
  store float %r, ptr %out
  ret void
}
