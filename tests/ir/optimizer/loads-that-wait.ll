; No load may pass the store before it: the first reads what an earlier turn
; wrote, the second has a store at another pace, and the third has a condition.
; FLAGS: -S -passes=function(make-fast-loops)
; CHECK-LABEL: @carried
; CHECK-NOT: ptrtoint
; CHECK: loop.fast:
; CHECK: load
; CHECK-NOT: load
; CHECK: store
; CHECK-LABEL: @other_pace
; CHECK-NOT: ptrtoint
; CHECK-LABEL: @conditional
; CHECK-NOT: ptrtoint

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @carried(ptr %data, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %data, i64 %i
  %v = load i32, ptr %p
  %q = getelementptr i32, ptr %p, i64 3
  store i32 %v, ptr %q
  %next = add nsw i64 %i, 1
  %again = icmp slt i64 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}

define ptx_kernel void @other_pace(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %in, i64 %i
  %v = load i32, ptr %p
  %q = getelementptr i64, ptr %out, i64 %i
  store i32 %v, ptr %q
  %next = add nsw i64 %i, 1
  %again = icmp slt i64 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}

define ptx_kernel void @conditional(ptr %in, ptr %out, i64 %n, i64 %valid) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp slt i64 %i, %valid
  br i1 %inside, label %read, label %latch

read:
  %p = getelementptr i32, ptr %in, i64 %i
  %v = load i32, ptr %p
  br label %latch

latch:
  %padded = phi i32 [ 0, %loop ], [ %v, %read ]
  %q = getelementptr i32, ptr %out, i64 %i
  store i32 %padded, ptr %q
  %next = add nsw i64 %i, 1
  %again = icmp slt i64 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}
