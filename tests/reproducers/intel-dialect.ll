; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg1=3 out0=i32:0xC0000000
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i32 %x) {
  %r = call i32 asm inteldialect "brev.b32 $0, $1;", "=r,r"(i32 %x)
  store i32 %r, ptr %out
  ret void
}
