; FLAGS: -passes=reserve-shared-null -S
; UNCHANGED
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [4 x i32] undef, align 16

define ptx_kernel void @k(ptr addrspace(3) %p, ptr addrspace(1) %g) {
  %cast = icmp eq ptr addrspace(3) %p, addrspacecast (ptr null to ptr addrspace(3))
  %global = icmp eq ptr addrspace(1) %g, null
  %other = icmp eq ptr addrspace(3) %p, @tile
  ret void
}
