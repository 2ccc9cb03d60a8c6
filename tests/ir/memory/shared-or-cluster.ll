; A pointer that is either a shared or a cluster address is a cluster address.
; FLAGS: -mcpu=sm_90
; LAUNCH: arg1=0 out0=i32:9
; LAUNCH: arg1=1 out0=i32:8
; CHECK: ld.volatile.shared::cluster

target triple = "nvptx64-nvidia-cuda"

@mine = internal addrspace(3) global i32 undef
@other = internal addrspace(3) global i32 undef

define internal i32 @read(ptr addrspace(7) %theirs, i32 %remote) noinline {
  %far = addrspacecast ptr addrspace(7) %theirs to ptr
  %is.far = icmp ne i32 %remote, 0
  %p = select i1 %is.far, ptr %far, ptr addrspacecast (ptr addrspace(3) @mine to ptr)
  %v = load volatile i32, ptr %p
  ret i32 %v
}

define ptx_kernel void @k(ptr %out, i32 %remote) {
  store i32 9, ptr addrspace(3) @mine
  store i32 8, ptr addrspace(3) @other
  %theirs = addrspacecast ptr addrspace(3) @other to ptr addrspace(7)
  %v = call i32 @read(ptr addrspace(7) %theirs, i32 %remote)
  store i32 %v, ptr %out
  ret void
}
