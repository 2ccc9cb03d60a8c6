; 2^-128 times 2^100 is 2^-28, and 2^-128 is above zero.
; FLAGS: -mcpu=sm_75
; FLAGS: -mcpu=sm_80 -O3
; FLAGS: -mcpu=sm_90
; LAUNCH: in0=i16:32,32,0x7180,0x7180 out1=i16:0x3180,0x3180 out2=i32:1
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out, ptr %flag) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %x = load <2 x bfloat>, ptr %in
  %next = getelementptr i8, ptr %in, i64 4
  %y = load <2 x bfloat>, ptr %next
  %product = fmul <2 x bfloat> %x, %y
  store <2 x bfloat> %product, ptr %out
  %first = extractelement <2 x bfloat> %x, i32 0
  %larger = call bfloat @llvm.maxnum.bf16(bfloat %first, bfloat 0.0)
  %positive = fcmp ogt bfloat %larger, 0.0
  %word = zext i1 %positive to i32
  store i32 %word, ptr %flag
  ret void
}
