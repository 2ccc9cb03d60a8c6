; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
@cell = addrspace(3) global i32 undef

define ptx_kernel void @k(ptr %function, ptr %o) {
  %at = call ptr addrspace(3) %function(ptr addrspace(3) @cell)
  %v = load i32, ptr addrspace(3) %at
  store i32 %v, ptr %o
  ret void
}
