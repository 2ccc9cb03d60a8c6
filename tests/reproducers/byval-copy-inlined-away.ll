; FLAGS: -O3
; LAUNCH: out0=i32:2
target triple = "nvptx64-nvidia-cuda"

define i1 @same(ptr byval([9 x i32]) %copy, ptr %original) {
  %equal = icmp eq ptr %copy, %original
  ret i1 %equal
}

define ptx_kernel void @k(ptr %out) {
  %object = alloca [9 x i32]
  %equal = call i1 @same(ptr byval([9 x i32]) %object, ptr %object)
  %v = select i1 %equal, i32 1, i32 2
  store i32 %v, ptr %out
  ret void
}
