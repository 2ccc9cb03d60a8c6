; Rounding to nearest instead would silently give another result.
; FLAGS: -O3
; ERROR: counts on the rounding mode 'upward'

define float @f(float %x, float %y) strictfp {
  %sum = call float @llvm.experimental.constrained.fadd.f32(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  ret float %sum
}
