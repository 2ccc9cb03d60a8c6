; A counter that wraps repeats a remainder, an index from a parameter keeps the
; array in memory anyway, and a variable that sticks never comes round.
; FLAGS: -S -passes=function(unroll-ring-loops)
; UNCHANGED

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @wrapping(ptr %in, ptr %out, i32 %n) {
entry:
  %ring = alloca [3 x i32]
  store [3 x i32] zeroinitializer, ptr %ring
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %byte = phi i8 [ 0, %entry ], [ %step, %loop ]
  %next = add nuw nsw i32 %i, 1
  %step = add i8 %byte, 1
  %rest = urem i8 %byte, 3
  %newest = zext i8 %rest to i32
  %oldest = sub i32 2, %newest
  %from = getelementptr i32, ptr %in, i32 %i
  %v = load i32, ptr %from
  %slot = getelementptr i32, ptr %ring, i32 %newest
  store i32 %v, ptr %slot
  %other = getelementptr i32, ptr %ring, i32 %oldest
  %late = load i32, ptr %other
  %to = getelementptr i32, ptr %out, i32 %i
  store i32 %late, ptr %to
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}

define ptx_kernel void @chosen(ptr %in, ptr %out, i32 %n) {
entry:
  %ring = alloca [3 x i32]
  store [3 x i32] zeroinitializer, ptr %ring
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, 1
  %newest = urem i32 %i, 3
  %oldest = urem i32 %n, 3
  %from = getelementptr i32, ptr %in, i32 %i
  %v = load i32, ptr %from
  %slot = getelementptr i32, ptr %ring, i32 %newest
  store i32 %v, ptr %slot
  %other = getelementptr i32, ptr %ring, i32 %oldest
  %late = load i32, ptr %other
  %to = getelementptr i32, ptr %out, i32 %i
  store i32 %late, ptr %to
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}

define ptx_kernel void @sticking(ptr %in, ptr %out, i32 %n) {
entry:
  %ring = alloca [2 x i32]
  store [2 x i32] zeroinitializer, ptr %ring
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %newest = phi i32 [ 0, %entry ], [ %oldest, %loop ]
  %next = add nuw nsw i32 %i, 1
  %oldest = or i32 %newest, 1
  %from = getelementptr i32, ptr %in, i32 %i
  %v = load i32, ptr %from
  %slot = getelementptr i32, ptr %ring, i32 %newest
  store i32 %v, ptr %slot
  %other = getelementptr i32, ptr %ring, i32 %oldest
  %late = load i32, ptr %other
  %to = getelementptr i32, ptr %out, i32 %i
  store i32 %late, ptr %to
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}
