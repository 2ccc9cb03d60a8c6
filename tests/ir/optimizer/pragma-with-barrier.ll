; There are four copies of the body, and no remainder.
; FLAGS: -mcpu=sm_90 -O3
; CHECK-COUNT-8: bar.sync
; CHECK-NOT: bar.sync
; LAUNCH: threads=4 arg2=1
; LAUNCH: threads=4 arg2=4
; LAUNCH: threads=4 arg2=7

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef

define ptx_kernel void @k(ptr %in, ptr %out, i32 %n) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %at = add i32 %i, %t
  %p = getelementptr i32, ptr %in, i32 %at
  %own = load i32, ptr %p
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  store i32 %own, ptr addrspace(3) %mine
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %other = xor i32 %t, 1
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %v = load i32, ptr addrspace(3) %theirs
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %scaled = mul i32 %sum, 3
  %new = add i32 %scaled, %v
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done, !llvm.loop !0

done:
  %to = getelementptr i32, ptr %out, i32 %t
  store i32 %new, ptr %to
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}}
