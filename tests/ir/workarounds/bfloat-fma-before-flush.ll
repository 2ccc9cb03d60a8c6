; The result is a denormal bfloat, which a mode for floats must not flush.
; FLAGS: -mcpu=sm_75 -passes=legalize-operations,honor-denormal-inputs
; FLAGS: -mcpu=sm_75
; LAUNCH: arg1=0x0080 arg2=0x3f00 out0=i16:0x0040
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %o, i16 %x, i16 %y) "denormal-fp-math-f32"="ieee,preserve-sign" {
  %a = bitcast i16 %x to bfloat
  %b = bitcast i16 %y to bfloat
  %r = call bfloat @llvm.fma(bfloat %a, bfloat %b, bfloat 0.0)
  store bfloat %r, ptr %o
  ret void
}
