; There is no value to give a caller that uses the result of a void function.
; FLAGS: -mcpu=sm_80
; ERROR: is called with the wrong type

declare ptr @__nv_sincosf(float, ptr, ptr)

define ptx_kernel void @k(ptr %sine, ptr %cosine) {
  %none = call ptr @__nv_sincosf(float 0.0, ptr %sine, ptr %cosine)
  store ptr %none, ptr %sine
  ret void
}
