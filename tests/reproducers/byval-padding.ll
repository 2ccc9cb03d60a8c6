; FLAGS: -O0
; LAUNCH: in0=i8:1,2,3,4,5,6,7,8 out1=i8:2
target triple = "nvptx64-nvidia-cuda"

define i8 @second(ptr byval({ i8, i32 }) align 4 %union) noinline {
  %p = getelementptr i8, ptr %union, i64 1
  %v = load i8, ptr %p
  ret i8 %v
}

define ptx_kernel void @k(ptr %in, ptr %out) {
  %v = call i8 @second(ptr byval({ i8, i32 }) align 4 %in)
  store i8 %v, ptr %out
  ret void
}
