; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg1=-1 out0=i64:-2147483648
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i32 %x) {
  %top = shl nsw i32 %x, 31
  %wide = sext i32 %top to i64
  store i64 %wide, ptr %out
  ret void
}
