; FLAGS: --relocatable -mcpu=sm_90
; CHECK: .extern .func {{.*}}elsewhere
; CHECK: .weak .func {{.*}}replaceable
; CHECK: .visible .entry k
target triple = "nvptx64-nvidia-nvcl"

declare i32 @elsewhere()

define weak i32 @replaceable() {
  %v = call i32 @elsewhere()
  ret i32 %v
}

define ptx_kernel void @k() {
  call i32 @replaceable()
  ret void
}
