; A constant address that is merged with a shared one keeps its value.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg1=64 out0=i64:0
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [64 x i32] undef, align 16

define ptx_kernel void @k(ptr %o, i32 %i) {
  %base = addrspacecast ptr addrspace(3) @tile to ptr
  %at = getelementptr i32, ptr %base, i32 %i
  %found = icmp ult i32 %i, 64
  %chosen = select i1 %found, ptr %at, ptr inttoptr (i64 -1 to ptr)
  %next = getelementptr i8, ptr %chosen, i64 1
  store ptr %next, ptr %o
  ret void
}
