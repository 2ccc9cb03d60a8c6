; The product is a tie, which a tiny addend breaks. Exact results stay exact.
; FLAGS: -mcpu=sm_75
; FLAGS: -mcpu=sm_75 -O3
; FLAGS: -mcpu=sm_75 -O3 --ftz
; LAUNCH: arg1=0x3f88 arg2=0x0d80 out0=i16:0x3f91,0x3f91,0x3f91
; LAUNCH: arg1=0x3f88 arg2=0x0001 out0=i16:0x3f91,0x3f91,0x3f91
; LAUNCH: arg1=0x3f88 arg2=0 out0=i16:0x3f90,0x3f90,0x3f90
; LAUNCH: arg1=0x3f80 arg2=0xbf80 out0=i16:0,0,0
; LAUNCH: arg1=0 arg2=0x0001 out0=i16:1,1,1
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, bfloat %x, bfloat %addend) {
  %xs = insertelement <2 x bfloat> splat (bfloat 0.0), bfloat %x, i32 0
  %both = shufflevector <2 x bfloat> %xs, <2 x bfloat> poison, <2 x i32> zeroinitializer
  %cs = insertelement <2 x bfloat> splat (bfloat 0.0), bfloat %addend, i32 0
  %addends = shufflevector <2 x bfloat> %cs, <2 x bfloat> poison, <2 x i32> zeroinitializer
  %pair = call <2 x bfloat> @llvm.fma.v2bf16(<2 x bfloat> %both, <2 x bfloat> %both, <2 x bfloat> %addends)
  store <2 x bfloat> %pair, ptr %out
  %one = call bfloat @llvm.fma.bf16(bfloat %x, bfloat %x, bfloat %addend)
  %third = getelementptr bfloat, ptr %out, i32 2
  store bfloat %one, ptr %third
  ret void
}
