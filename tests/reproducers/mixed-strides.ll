; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: in0=f32:1,2,3,4,5 in1=i32:4 out1=f32:3
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %p, ptr %o) {
  %n = load i32, ptr %o
  %i = sext i32 %n to i64
  %element = getelementptr inbounds float, ptr %p, i64 %i
  %byte = getelementptr inbounds i8, ptr %p, i64 %i
  %x = load float, ptr %element, align 4
  %y = load float, ptr %byte, align 4
  %r = fsub float %x, %y
  store float %r, ptr %o
  ret void
}
