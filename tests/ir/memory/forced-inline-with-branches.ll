; An alwaysinline function with branches is left alone, for the sake of ptxas.
; FLAGS: -passes=propagate-address-spaces -S
; UNCHANGED

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global i32 undef

define internal void @put(ptr %p, i32 %v) alwaysinline {
entry:
  %skip = icmp eq i32 %v, 0
  br i1 %skip, label %done, label %write
write:
  store i32 %v, ptr %p
  br label %done
done:
  ret void
}

define ptx_kernel void @k(i32 %v) {
  call void @put(ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %v)
  ret void
}
