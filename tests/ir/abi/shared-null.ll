; FLAGS: -O0
; FLAGS: -O3
; FLAGS: -passes=reserve-shared-null -S
; LAUNCH: arg1=1 out0=i32:0
; LAUNCH: arg1=0 out0=i32:1
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [4 x i32] undef, align 16

define i32 @is_null(ptr addrspace(3) %p) noinline {
  %null = icmp eq ptr addrspace(3) %p, null
  %v = zext i1 %null to i32
  ret i32 %v
}

define ptx_kernel void @k(ptr %out, i32 %x) {
  %found = icmp ne i32 %x, 0
  %p = select i1 %found, ptr addrspace(3) @tile, ptr addrspace(3) null
  %v = call i32 @is_null(ptr addrspace(3) %p)
  store i32 %v, ptr %out
  ret void
}
