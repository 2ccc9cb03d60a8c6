; ptxas unrolls only a loop whose conditional branch goes back.
; FLAGS: -mcpu=sm_90 -O3
; CHECK: [[TOP:\$L__BB0_[0-9]+]]:
; CHECK: setp.ne
; CHECK-NEXT: bra [[TOP]];
; LAUNCH: arg2=5

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %p = getelementptr i32, ptr %in, i32 %i
  %v = load i32, ptr %p
  %scaled = mul i32 %sum, 3
  %new = add i32 %scaled, %v
  %next = add nsw i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done, !llvm.loop !0

done:
  store i32 %new, ptr %out
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
