; Only the host writes constant memory, so a pointer there is global, unless its
; initial value says otherwise.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: out0=i32:6,8
; CHECK: ld.global.b32
; CHECK: ld.b32

target triple = "nvptx64-nvidia-cuda"

@number = addrspace(1) global i32 6
@fixed = addrspace(4) externally_initialized constant i32 8
@pointers = addrspace(4) externally_initialized constant [2 x ptr] [ptr addrspacecast (ptr addrspace(1) @number to ptr), ptr addrspacecast (ptr addrspace(4) @fixed to ptr)], align 8

define ptx_kernel void @k(ptr %out) {
  %global = load ptr, ptr addrspace(4) @pointers
  %a = load i32, ptr %global
  store i32 %a, ptr %out
  %either = load ptr, ptr addrspace(4) getelementptr (ptr, ptr addrspace(4) @pointers, i32 1)
  %b = load i32, ptr %either
  %second = getelementptr i32, ptr %out, i32 1
  store i32 %b, ptr %second
  ret void
}
