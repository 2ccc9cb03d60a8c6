; A divisor that changes gets no reciprocal, nor does a constant one, or one
; outside the innermost loop.
; FLAGS: -S -passes=function(hoist-divisors)
; UNCHANGED

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @varying(ptr %in, ptr %out, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %d = add i32 %i, 1
  %v = udiv i32 %sum, %d
  %scaled = mul i32 %sum, 3
  %new = add i32 %scaled, %v
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  store i32 %new, ptr %out
  ret void
}

define ptx_kernel void @fixed(ptr %in, ptr %out, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %v = udiv i32 %i, 7
  %scaled = mul i32 %sum, 3
  %new = add i32 %scaled, %v
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  store i32 %new, ptr %out
  ret void
}

define ptx_kernel void @outer(ptr %out, i32 %n) {
entry:
  br label %rows

rows:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %row = udiv i32 %i, %n
  br label %loop

loop:
  %j = phi i32 [ 0, %rows ], [ %later, %loop ]
  store volatile i32 %row, ptr %out
  %later = add i32 %j, 1
  %more = icmp slt i32 %later, %n
  br i1 %more, label %loop, label %latch

latch:
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 100
  br i1 %again, label %rows, label %done

done:
  ret void
}
