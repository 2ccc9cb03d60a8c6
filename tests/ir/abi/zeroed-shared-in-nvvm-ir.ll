; FLAGS: -O0 -S
; CHECK: @flag = addrspace(3) global i32 undef
; CHECK-NOT: barrier
target triple = "nvptx64-nvidia-cuda"

@flag = addrspace(3) global i32 0

define ptx_kernel void @k(ptr %out) {
  %v = load i32, ptr addrspace(3) @flag
  store i32 %v, ptr %out
  ret void
}

!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
