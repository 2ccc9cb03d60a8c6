; FLAGS: -O0
; LAUNCH: out0=i32:5
target triple = "nvptx64-nvidia-cuda"

@pair = addrspace(4) global [2 x i32] [i32 5, i32 6]

define i32 @first(ptr addrspace(4) byval([2 x i32]) align 4 %p) noinline {
  %v = load i32, ptr addrspace(4) %p
  ret i32 %v
}

define ptx_kernel void @k(ptr %out) {
  %v = call i32 @first(ptr addrspace(4) byval([2 x i32]) align 4 @pair)
  store i32 %v, ptr %out
  ret void
}
