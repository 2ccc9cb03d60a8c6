; Only exact results between normal floats are folded.
; FLAGS: -mcpu=sm_90 -O3
; CHECK-LABEL: .entry exact
; CHECK-NOT: approx
; CHECK-LABEL: .entry inexact
; CHECK-COUNT-3: lg2.approx
; CHECK-COUNT-2: ex2.approx
; LAUNCH: kernel=exact out0=f32:4,-1,8,0.25

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @exact(ptr %o) {
  %a = call float @llvm.nvvm.lg2.approx.f(float 16.0)
  %b = call float @llvm.nvvm.lg2.approx.ftz.f(float 0.5)
  %c = call float @llvm.nvvm.ex2.approx.f32(float 3.0)
  %d = call float @llvm.nvvm.ex2.approx.ftz.f32(float -2.0)
  %v0 = insertelement <4 x float> poison, float %a, i32 0
  %v1 = insertelement <4 x float> %v0, float %b, i32 1
  %v2 = insertelement <4 x float> %v1, float %c, i32 2
  %v3 = insertelement <4 x float> %v2, float %d, i32 3
  store <4 x float> %v3, ptr %o
  ret void
}

define ptx_kernel void @inexact(ptr %o) {
  %three = call float @llvm.nvvm.lg2.approx.f(float 3.0)
  store volatile float %three, ptr %o
  %negative = call float @llvm.nvvm.lg2.approx.f(float -4.0)
  store volatile float %negative, ptr %o
  %denormal = call float @llvm.nvvm.lg2.approx.ftz.f(float 0x3800000000000000)
  store volatile float %denormal, ptr %o
  %root = call float @llvm.nvvm.ex2.approx.f32(float 0.5)
  store volatile float %root, ptr %o
  %flushed = call float @llvm.nvvm.ex2.approx.ftz.f32(float -127.0)
  store volatile float %flushed, ptr %o
  ret void
}
