; FLAGS: -O0
; FLAGS: -O3
; CHECK: .weak .func {{.*}} uno(
; LAUNCH: out0=i32:1
target triple = "nvptx64-nvidia-cuda"

@uno = weak alias i32 (), ptr @one

define weak i32 @one() {
  ret i32 1
}

define ptx_kernel void @k(ptr %out, ptr %scratch) {
  store volatile ptr @uno, ptr %scratch
  %alias = load volatile ptr, ptr %scratch
  %same = icmp eq ptr %alias, @one
  %v = zext i1 %same to i32
  store i32 %v, ptr %out
  ret void
}
