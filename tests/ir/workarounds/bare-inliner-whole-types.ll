; A struct is inlined with all its padding, so it keeps its type.
; FLAGS: -passes=cgscc(inline) -S
; CHECK-LABEL: @k(
; CHECK: alloca { i8, i32 }
target triple = "nvptx64-nvidia-cuda"

define internal i8 @second(ptr byval({ i8, i32 }) align 4 %union) {
  store volatile i8 0, ptr %union
  %p = getelementptr i8, ptr %union, i64 1
  %v = load i8, ptr %p
  ret i8 %v
}

define ptx_kernel void @k(ptr %in, ptr %out) {
  %v = call i8 @second(ptr byval({ i8, i32 }) align 4 %in)
  store i8 %v, ptr %out
  ret void
}
