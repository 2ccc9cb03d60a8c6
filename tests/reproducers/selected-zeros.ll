; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_75 -O3
; LAUNCH: arg1=f32:-0.0 arg2=f32:0.0 out0=i32:0,0x80000000,0,0,0
; LAUNCH: arg1=f32:-2.0 arg2=f32:1.0 out0=f32:-2,1,-2,-2,0
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, float %x, float %y) {
  %negative = fcmp olt float %x, 0.0
  %min = select i1 %negative, float %x, float 0.0
  store float %min, ptr %out

  %not.positive = fcmp ule float %y, -0.0
  %max = select i1 %not.positive, float -0.0, float %y
  %out1 = getelementptr float, ptr %out, i64 1
  store float %max, ptr %out1

  %less = fcmp nnan olt float %x, %y
  %least = select nnan i1 %less, float %x, float %y
  %out2 = getelementptr float, ptr %out, i64 2
  store float %least, ptr %out2

  %first = insertelement <2 x float> poison, float %x, i64 0
  %pair = insertelement <2 x float> %first, float %y, i64 1
  %negatives = fcmp olt <2 x float> %pair, zeroinitializer
  %mins = select <2 x i1> %negatives, <2 x float> %pair, <2 x float> zeroinitializer
  %out3 = getelementptr float, ptr %out, i64 3
  store <2 x float> %mins, ptr %out3, align 4
  ret void
}
