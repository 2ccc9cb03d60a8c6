; The sign of a NaN is seen by copysign, and by intrinsics that only move bits.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK-NOT: neg.f
; LAUNCH: kernel=sign in0=i32:0x7FC00000 arg2=f32:2 out1=f32:-6
; LAUNCH: kernel=high in0=i64:0x7FF8123400000000 out1=i32:0xFFF81234
; LAUNCH: kernel=reversed in0=i32:0x7FC01234,1 out1=i32:0x80000001,0xFFC01234
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @sign(ptr %in, ptr %out, float %size) {
  %x = load float, ptr %in
  %flipped = fneg float %x
  %signed = call float @llvm.copysign(float %size, float %flipped)
  %r = fmul float %signed, 3.0
  store float %r, ptr %out
  ret void
}

define ptx_kernel void @high(ptr %in, ptr %out) {
  %x = load double, ptr %in
  %flipped = fneg double %x
  %r = call i32 @llvm.nvvm.d2i.hi(double %flipped)
  store i32 %r, ptr %out
  ret void
}

define ptx_kernel void @reversed(ptr %in, ptr %out) {
  %x = load <2 x float>, ptr %in
  %flipped = fneg <2 x float> %x
  %r = call <2 x float> @llvm.vector.reverse(<2 x float> %flipped)
  store <2 x float> %r, ptr %out
  ret void
}
