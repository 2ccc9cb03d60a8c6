; Inlining @step at both of its calls would copy a noduplicate call.
; FLAGS: -mcpu=sm_90 -O3
; CHECK: call.uni meet
; CHECK-NOT: call.uni meet

target triple = "nvptx64-nvidia-cuda"

define internal void @meet() noinline noduplicate {
  call void asm sideeffect "bar.sync 0;", "~{memory}"() noduplicate
  ret void
}

define internal void @step(ptr %p) {
  call void @meet() noduplicate
  store volatile i32 1, ptr %p
  ret void
}

define ptx_kernel void @k(ptr %p, i1 %c) {
  br i1 %c, label %a, label %b

a:
  store volatile i32 5, ptr %p
  call void @step(ptr %p)
  store volatile i32 6, ptr %p
  ret void

b:
  store volatile i16 7, ptr %p
  call void @step(ptr %p)
  store volatile i8 8, ptr %p
  ret void
}
