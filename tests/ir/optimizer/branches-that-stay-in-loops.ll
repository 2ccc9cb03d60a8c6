; Lanes that disagree would repeat the work of a turn, a barrier has no copies,
; and lanes that wait for the first one must stay in its loop.
; FLAGS: -S -passes=unswitch-uniform-loops
; UNCHANGED

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @by_lane(ptr %x, ptr %bias, i32 %n) {
entry:
  %hasBias = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %adds = icmp ne i32 %hasBias, 0
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i32, ptr %x, i32 %i
  %v = load i32, ptr %p
  br i1 %adds, label %add, label %latch

add:
  %q = getelementptr i32, ptr %bias, i32 %i
  %b = load i32, ptr %q
  %sum = add i32 %v, %b
  br label %latch

latch:
  %w = phi i32 [ %v, %loop ], [ %sum, %add ]
  %m1 = mul i32 %w, %w
  %m2 = mul i32 %m1, %m1
  %m3 = mul i32 %m2, %m2
  %m4 = mul i32 %m3, %m3
  %m5 = mul i32 %m4, %m4
  %m6 = mul i32 %m5, %m5
  %m7 = mul i32 %m6, %m6
  %m8 = mul i32 %m7, %m7
  %m9 = mul i32 %m8, %m8
  %m10 = mul i32 %m9, %m9
  %m11 = mul i32 %m10, %m10
  %m12 = mul i32 %m11, %m11
  store i32 %m12, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define ptx_kernel void @with_barrier(ptr %x, ptr %bias, i32 %n, i32 %hasBias) {
entry:
  %adds = icmp ne i32 %hasBias, 0
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i32, ptr %x, i32 %i
  %v = load i32, ptr %p
  br i1 %adds, label %add, label %latch

add:
  %q = getelementptr i32, ptr %bias, i32 %i
  %b = load i32, ptr %q
  %sum = add i32 %v, %b
  br label %latch

latch:
  %w = phi i32 [ %v, %loop ], [ %sum, %add ]
  %new = mul i32 %w, 3
  store i32 %new, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define ptx_kernel void @waits(ptr %count) {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %isFirst = icmp eq i32 %lane, 0
  br label %loop

loop:
  br i1 %isFirst, label %raise, label %latch

raise:
  %old = load volatile i32, ptr %count
  %new = add i32 %old, 1
  store volatile i32 %new, ptr %count
  br label %latch

latch:
  %seen = load volatile i32, ptr %count
  %more = icmp slt i32 %seen, 10
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
