; FLAGS: -O0
; LAUNCH: arg1=f32:1 out0=i32:1
; LAUNCH: arg1=f32:0.5 out0=i32:0
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, float %x) {
  %bit = fptoui float %x to i1
  %v = select i1 %bit, i32 1, i32 0
  store i32 %v, ptr %out
  ret void
}
