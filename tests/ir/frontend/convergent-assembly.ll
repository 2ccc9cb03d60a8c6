; The frontend left `convergent` off, and there must still be one barrier.
; FLAGS: -mcpu=sm_90 -O3
; FLAGS: -mcpu=sm_90 -O1
; CHECK: bar.sync
; CHECK-NOT: bar.sync
; LAUNCH: threads=64 out0=i32:2
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %leader = icmp eq i32 %tid, 0
  br i1 %leader, label %before, label %meet
before:
  store volatile i32 1, ptr %out
  br label %meet
meet:
  call void asm sideeffect "bar.sync 1, 64;", "~{memory}"()
  br i1 %leader, label %after, label %done
after:
  store volatile i32 2, ptr %out
  br label %done
done:
  ret void
}
