; Only dead code takes the address of the callee, which is printed before that code is deleted.
; FLAGS: -mcpu=sm_90
; LAUNCH: arg1=5 out0=i32:5
target triple = "nvptx64-nvidia-cuda"

define internal i32 @last([8 x i32] %words) noinline {
  %word = extractvalue [8 x i32] %words, 7
  ret i32 %word
}

define ptx_kernel void @k(ptr %out, i32 %x) {
  br i1 true, label %live, label %dead
dead:
  store ptr @last, ptr %out
  ret void
live:
  %words = insertvalue [8 x i32] zeroinitializer, i32 %x, 7
  %word = call i32 @last([8 x i32] %words)
  store i32 %word, ptr %out
  ret void
}
