; LLVM's inliner keeps a slot of run-time size out of the caller.
; FLAGS: -S -mcpu=sm_90 -O3
; CHECK: call void @f(

target triple = "nvptx64-nvidia-cuda"

define void @f(i32 %n) {
  %slot = alloca i8, i32 %n
  store volatile i8 1, ptr %slot
  ret void
}

define ptx_kernel void @k(i32 %n) {
  call void @f(i32 %n)
  ret void
}
