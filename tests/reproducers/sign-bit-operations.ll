; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg1=0x7FC01234 out0=i32:0xFFC01234
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, float %x) {
  %bits = bitcast float %x to i32
  %flipped = xor i32 %bits, -2147483648
  %r = bitcast i32 %flipped to float
  store float %r, ptr %out
  ret void
}
