; Doubles are flushed by hand, and floats must not be where only outputs may.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: kernel=doubles arg1=f64:0x1p-1030 arg2=f64:0x1p1000 out0=f64:0
; LAUNCH: kernel=doubles arg1=f64:3 arg2=f64:2 out0=f64:6
; LAUNCH: kernel=outputs arg1=f32:0x1p-130 arg2=f32:0x1p100 out0=f32:0x1p-30
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @doubles(ptr %out, double %x, double %y) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fmul double %x, %y
  store double %r, ptr %out
  ret void
}

define ptx_kernel void @outputs(ptr %out, float %x, float %y) "denormal-fp-math-f32"="preserve-sign,ieee" {
  %r = fmul float %x, %y
  store float %r, ptr %out
  ret void
}
