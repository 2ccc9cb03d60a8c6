; Another module may pass the address of its stack, directly or in memory. The
; kernel's own pointer is global.
; FLAGS: -mcpu=sm_90 --relocatable
; CHECK-LABEL: .func direct(
; CHECK: isspacep.local
; CHECK-LABEL: .func loaded(
; CHECK: isspacep.local
; CHECK-LABEL: .entry k(
; CHECK-NOT: isspacep
; LAUNCH: threads=4 in0=i32:1 out0=i32:9

target triple = "nvptx64-nvidia-cuda"

define void @direct(ptr %p) {
  atomicrmw add ptr %p, i32 1 monotonic
  ret void
}

define void @loaded(ptr %holder) {
  %p = load ptr, ptr %holder
  atomicrmw add ptr %p, i32 1 monotonic
  ret void
}

define ptx_kernel void @k(ptr %count) {
  atomicrmw add ptr %count, i32 1 monotonic
  call void @direct(ptr %count)
  ret void
}
