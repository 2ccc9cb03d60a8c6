; Only the documented marks reach the output.
; FLAGS: -passes=drop-private-marks -S
; CHECK-NOT: "nvptx-
; CHECK: define void @f(ptr "own" %p)
; CHECK-NOT: nvptx-opt
; CHECK: !nvptx.exact.atomics
; CHECK-NOT: nvptx-opt
@state = internal addrspace(1) global i32 0 #0

define void @f(ptr "nvptx-opt-immutable" "own" %p) "nvptx-opt-copies"="2" {
  ret void
}

attributes #0 = { "nvptx-library-state" }

!nvptx-opt.constructed.1.ABC = !{}
!nvptx.exact.atomics = !{}
