; FLAGS: -O0
; LAUNCH: in0=i32:5,6,7,8 out1=i32:5
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i32 @edit(ptr byval([4 x i32]) align 4 %p, i32 %i) noinline optnone {
  %q = getelementptr i32, ptr %p, i32 %i
  store volatile i32 1, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define ptx_kernel void @k(ptr %in, ptr %out) {
  %v = call i32 @edit(ptr byval([4 x i32]) align 4 %in, i32 2)
  store i32 %v, ptr %out
  ret void
}
