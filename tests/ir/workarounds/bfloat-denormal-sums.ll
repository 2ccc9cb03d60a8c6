; Reductions and atomics keep the denormals of bfloats where floats flush theirs.
; FLAGS: -mcpu=sm_75
; FLAGS: -mcpu=sm_80 -O3
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: kernel=reduce in0=i16:1,2,4,8 out1=i16:15,8
; LAUNCH: kernel=atomic in0=i16:3,0 in1=i16:4,0 out1=i16:10,0
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @reduce(ptr %in, ptr %out) #0 {
  %x = load <4 x bfloat>, ptr %in
  %sum = call bfloat @llvm.vector.reduce.fadd(bfloat 0.0, <4 x bfloat> %x)
  store bfloat %sum, ptr %out
  %most = call bfloat @llvm.vector.reduce.fmax(<4 x bfloat> %x)
  %second = getelementptr bfloat, ptr %out, i64 1
  store bfloat %most, ptr %second
  ret void
}

define ptx_kernel void @atomic(ptr %in, ptr %out) #0 {
  %x = load bfloat, ptr %in
  atomicrmw fadd ptr %out, bfloat %x monotonic
  atomicrmw fadd ptr %out, bfloat %x syncscope("device") monotonic
  ret void
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
