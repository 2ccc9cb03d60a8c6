; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: out0=f64:inf
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %o) {
  %r = call double @llvm.ldexp(double 1.0, i64 4294967299)
  store double %r, ptr %o
  ret void
}
