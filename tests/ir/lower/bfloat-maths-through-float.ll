; A float does for a bfloat where floats keep their denormals, or where the result
; may be approximate. It always does for a half.
; FLAGS: -passes=lower-math -S
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @keeps(
; CHECK: @__nv_logf(
define bfloat @keeps(bfloat %x) {
  %y = call bfloat @llvm.log(bfloat %x)
  ret bfloat %y
}

; CHECK-LABEL: @flushes(
; CHECK: @__nv_log(
; CHECK: @__nv_fast_logf(
; CHECK: @__nv_logf(
define bfloat @flushes(bfloat %x, half %h, ptr %out) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %exact = call bfloat @llvm.log(bfloat %x)
  %rough = call afn bfloat @llvm.log(bfloat %exact)
  %small = call half @llvm.log(half %h)
  store half %small, ptr %out
  ret bfloat %rough
}
