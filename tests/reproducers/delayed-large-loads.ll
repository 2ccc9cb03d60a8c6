; The old contents of %a must be read before 99 is written there.
; FLAGS: -mcpu=sm_75
; CHECK: ld.global
; CHECK: , 99;
; CHECK-NOT: ld.global

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %a, ptr %b) {
  %old = load <32 x i32>, ptr %a, align 16
  %same = or <32 x i32> %old, zeroinitializer
  store i32 99, ptr %a
  store <32 x i32> %same, ptr %b, align 16
  ret void
}
