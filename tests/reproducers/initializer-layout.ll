; FLAGS: -O0
; LAUNCH: out0=i16:0x3e00
target triple = "nvptx64-nvidia-cuda"

@gain = addrspace(1) global half 1.5

define ptx_kernel void @k(ptr %out) {
  %v = load volatile half, ptr addrspace(1) @gain
  store half %v, ptr %out
  ret void
}
