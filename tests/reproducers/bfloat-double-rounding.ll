; FLAGS: -O0 -mcpu=sm_80
; The number lies just above a tie, and a float cannot tell it from the tie.
; LAUNCH: arg1=0x40400001 out0=i16:0x4e81
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i32 %x) {
  %v = sitofp i32 %x to bfloat
  store bfloat %v, ptr %out
  ret void
}
