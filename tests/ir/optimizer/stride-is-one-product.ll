; A stride of rows is a `mul.wide` that only the pointer uses, in both directions.
; FLAGS: -mcpu=sm_90 -O3
; CHECK: begin inline asm
; CHECK-NEXT: mul.wide.s32 [[STRIDE:%rd[0-9]+]], %r{{[0-9]+}}, 4;
; CHECK-COUNT-4: add.s64 %rd{{[0-9]+}}, %rd{{[0-9]+}}, [[STRIDE]];
; LAUNCH: threads=3 arg2=40 arg3=2 arg4=0
; LAUNCH: threads=3 arg2=41 arg3=-3 arg4=500

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out, i32 %rows, i32 %width, i32 %column) {
entry:
  %first = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  br label %loop

loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %row = mul nsw i32 %i, %width
  %index = add nsw i32 %row, %column
  %p = getelementptr inbounds i32, ptr %in, i32 %index
  %v = load i32, ptr %p
  %new = add i32 %sum, %v
  %next = add nsw i32 %i, %size
  %more = icmp slt i32 %next, %rows
  br i1 %more, label %loop, label %exit

exit:
  store i32 %new, ptr %out
  ret void
}
