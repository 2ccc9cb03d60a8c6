; FLAGS: -passes=clear-shared-variables -S
; A module that is linked to this IR may name the variable too.
; CHECK: @flag = addrspace(3) global i32 0
; CHECK: call void @"flag$clear"
target triple = "nvptx64-nvidia-cuda"

@flag = addrspace(3) global i32 0

define ptx_kernel void @k(ptr %out) {
  %v = load i32, ptr addrspace(3) @flag
  store i32 %v, ptr %out
  ret void
}
