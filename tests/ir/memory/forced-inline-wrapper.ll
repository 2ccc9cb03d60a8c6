; A straight-line alwaysinline function is specialised like any other.
; FLAGS: -passes=propagate-address-spaces -S
; CHECK: store i32 %v, ptr addrspace(3)

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global i32 undef

define internal void @put(ptr %p, i32 %v) alwaysinline {
  store i32 %v, ptr %p
  ret void
}

define ptx_kernel void @k(i32 %v) {
  call void @put(ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %v)
  ret void
}
