; A pointer into this block's shared memory or another block's is a cluster
; address, and so is the result of mapa.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK-COUNT-2: ld.volatile.shared::cluster

target triple = "nvptx64-nvidia-cuda"

@mine = internal addrspace(3) global i32 undef

define ptx_kernel void @k(ptr %out, i32 %remote, i32 %rank) {
  store i32 9, ptr addrspace(3) @mine
  %theirs = call ptr addrspace(7) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) @mine, i32 %rank)
  %far = addrspacecast ptr addrspace(7) %theirs to ptr
  %is.far = icmp ne i32 %remote, 0
  %p = select i1 %is.far, ptr %far, ptr addrspacecast (ptr addrspace(3) @mine to ptr)
  %v = load volatile i32, ptr %p
  store i32 %v, ptr %out
  %q = call ptr @llvm.nvvm.mapa(ptr addrspacecast (ptr addrspace(3) @mine to ptr), i32 %rank)
  %w = load volatile i32, ptr %q
  %second = getelementptr i32, ptr %out, i32 1
  store i32 %w, ptr %second
  ret void
}
