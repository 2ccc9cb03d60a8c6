; FLAGS: -O0
; FLAGS: -O3
; LAUNCH: out0=i32:0
target triple = "nvptx64-nvidia-cuda"

@count = internal addrspace(3) global [37 x i32] zeroinitializer

define i32 @bump() noinline {
  %last = getelementptr i32, ptr addrspace(3) @count, i32 36
  %old = atomicrmw add ptr addrspace(3) %last, i32 1 monotonic
  ret i32 %old
}

define ptx_kernel void @k(ptr %out) {
  %old = call i32 @bump()
  store i32 %old, ptr %out
  ret void
}
