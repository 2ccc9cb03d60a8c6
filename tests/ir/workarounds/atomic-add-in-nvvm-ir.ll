; FLAGS: -O0
; FLAGS: -O3
; The mark survives when the optimiser merges the two additions.
; CHECK-NOT: .cas
; CHECK: atom.global.add.f32
; CHECK-NOT: .cas
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, float %x, float %y, i1 %c) {
  br i1 %c, label %one, label %other
one:
  %a = atomicrmw fadd ptr %p, float %x monotonic
  br label %end
other:
  %b = atomicrmw fadd ptr %p, float %y monotonic
  br label %end
end:
  ret void
}

!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
