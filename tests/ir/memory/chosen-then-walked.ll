; Both sides of the comparison point into whichever parameter was chosen, so
; neither parameter needs a copy.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: threads=8
; CHECK-NOT: __local_depot

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr byval([4 x i32]) align 4 %even, ptr byval([4 x i32]) align 4 %odd, ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %which = trunc i32 %tid to i1
  %table = select i1 %which, ptr %odd, ptr %even
  %half = lshr i32 %tid, 1
  %low = and i32 %half, 3
  %n = add i32 %low, 1
  %end = getelementptr inbounds i32, ptr %table, i32 %n
  br label %walk
walk:
  %p = phi ptr [ %table, %entry ], [ %next, %walk ]
  %hash = phi i32 [ 0, %entry ], [ %mixed, %walk ]
  %v = load i32, ptr %p
  %scaled = mul i32 %hash, 31
  %mixed = add i32 %scaled, %v
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %last = icmp eq ptr %next, %end
  br i1 %last, label %done, label %walk
done:
  %mine = getelementptr i32, ptr %out, i32 %tid
  store i32 %mixed, ptr %mine
  ret void
}
