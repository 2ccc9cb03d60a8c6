; Eight arrays share one offset, and get no pointers that advance.
; FLAGS: -mcpu=sm_90
; CHECK: $L__BB0_1:
; CHECK-NOT: add.s64 %rd{{[0-9]+}}, %rd{{[0-9]+}}, 1024;
; LAUNCH: threads=2 arg8=300

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %a0, ptr %a1, ptr %a2, ptr %a3, ptr %a4, ptr %a5, ptr %a6, ptr %a7, i32 %n) {
entry:
  %first = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop

loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %index = zext nneg i32 %i to i64
  %p0 = getelementptr inbounds i32, ptr %a0, i64 %index
  store i32 %i, ptr %p0
  %p1 = getelementptr inbounds i32, ptr %a1, i64 %index
  store i32 %i, ptr %p1
  %p2 = getelementptr inbounds i32, ptr %a2, i64 %index
  store i32 %i, ptr %p2
  %p3 = getelementptr inbounds i32, ptr %a3, i64 %index
  store i32 %i, ptr %p3
  %p4 = getelementptr inbounds i32, ptr %a4, i64 %index
  store i32 %i, ptr %p4
  %p5 = getelementptr inbounds i32, ptr %a5, i64 %index
  store i32 %i, ptr %p5
  %p6 = getelementptr inbounds i32, ptr %a6, i64 %index
  store i32 %i, ptr %p6
  %p7 = getelementptr inbounds i32, ptr %a7, i64 %index
  store i32 %i, ptr %p7
  %next = add nuw nsw i32 %i, 256
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
