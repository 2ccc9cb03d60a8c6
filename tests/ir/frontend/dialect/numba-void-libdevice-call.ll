; Numba declares libdevice's void functions as returning a pointer.
; FLAGS: -mcpu=sm_80
; LAUNCH: out0=f32:0 out1=f32:1

declare ptr @__nv_sincosf(float, ptr, ptr)

define ptx_kernel void @k(ptr %sine, ptr %cosine) {
  %none = call ptr @__nv_sincosf(float 0.0, ptr %sine, ptr %cosine)
  ret void
}
