; The copy's address reaches a tail call through memory. Alias analysis would
; take that call to leave the copy alone.
; FLAGS: -passes=copy-byval-params -S
; CHECK: alloca
; CHECK: {{^}}  call void @update()

target triple = "nvptx64-nvidia-cuda"

@kept = global ptr null

declare void @update()

define ptx_kernel void @k(ptr byval(i32) %p, ptr %out) {
  store ptr %p, ptr @kept
  tail call void @update()
  %v = load i32, ptr %p
  store i32 %v, ptr %out
  ret void
}
