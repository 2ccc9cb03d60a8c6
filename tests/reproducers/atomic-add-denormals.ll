; FLAGS: -O0
; FLAGS: -O3
; LAUNCH: arg2=f32:0x1p-130 in0=f32:0 out0=f32:0x1p-130 out1=f32:0
; LAUNCH: threads=4 arg2=f32:0x1p-130 in0=f32:0 out0=f32:0x1p-128
; LAUNCH: arg2=f32:0 in0=f32:0x1p-130 out0=f32:0x1p-130 out1=f32:0x1p-130
; LAUNCH: arg2=f32:0 in0=f32:-0 out0=f32:0
; LAUNCH: arg2=f32:-0x1.000002p-104 in0=f32:0x1p-104 out0=f32:-0x1p-127
; LAUNCH: arg2=f32:2 in0=f32:1 out0=f32:3 out1=f32:1
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %sum, ptr %out, float %x) {
  %old = atomicrmw fadd ptr %sum, float %x syncscope("device") monotonic
  store float %old, ptr %out
  ret void
}
