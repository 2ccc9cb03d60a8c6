; The executor does not model ptxas, so the test looks for the pair that it fuses.
; FLAGS: -mcpu=sm_100
; FLAGS: -mcpu=sm_100 -O3
; CHECK-NOT: mul.rn.f32x2
; CHECK: add.rn.f32x2
; LAUNCH: arg1=0x3F8008003F800800 arg2=0x400000003F800800 arg3=0xBF801000 out0=f32:0,0x1.001p1
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, <2 x float> %a, <2 x float> %b, <2 x float> %c) {
  %product = fmul <2 x float> %a, %b
  %sum = fadd <2 x float> %product, %c
  store <2 x float> %sum, ptr %out
  ret void
}
