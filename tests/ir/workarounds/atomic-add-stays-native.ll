; FLAGS: -passes=keep-atomic-denormals -S
; UNCHANGED
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, ptr addrspace(3) %shared, float %x, double %d) {
  %large = atomicrmw fadd ptr %p, float 0x39B0000000000000 monotonic
  %onchip = atomicrmw fadd ptr addrspace(3) %shared, float %x monotonic
  %double = atomicrmw fadd ptr %p, double %d monotonic
  %marked = atomicrmw fadd ptr %p, float %x monotonic, !mmra !0
  ret void
}

define void @flushes(ptr %p, float %x) "denormal-fp-math-f32"="preserve-sign" {
  %old = atomicrmw fadd ptr %p, float %x monotonic
  ret void
}

!0 = !{!"nvptx.denormals", !"flush"}
