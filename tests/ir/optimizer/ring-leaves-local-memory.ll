; Each kernel delays its input through a private array. The launches end a loop
; at each point of its period.
; FLAGS: -mcpu=sm_90 -O3
; CHECK-NOT: .local
; LAUNCH: kernel=remainders arg2=2 in0=i32:1,2,3,4,5,6,7,8 in1=i32:9,9,9,9,9,9,9,9 out1=i32:0,0,9
; LAUNCH: kernel=remainders arg2=6 in0=i32:1,2,3,4,5,6,7,8 in1=i32:9,9,9,9,9,9,9,9 out1=i32:0,0,1,2,3,4,9
; LAUNCH: kernel=remainders arg2=7 in0=i32:1,2,3,4,5,6,7,8 in1=i32:9,9,9,9,9,9,9,9 out1=i32:0,0,1,2,3,4,5,9
; LAUNCH: kernel=remainders arg2=8 in0=i32:1,2,3,4,5,6,7,8 in1=i32:9,9,9,9,9,9,9,9 out1=i32:0,0,1,2,3,4,5,6
; LAUNCH: kernel=sides arg2=4 in0=i32:1,2,3,4,5,6,7,8 in1=i32:9,9,9,9,9,9,9,9 out1=i32:0,1,2,3,9
; LAUNCH: kernel=sides arg2=5 in0=i32:1,2,3,4,5,6,7,8 in1=i32:9,9,9,9,9,9,9,9 out1=i32:0,1,2,3,4,9
; LAUNCH: kernel=barrier arg2=5 in0=i32:1,2,3,4,5,6,7,8 in1=i32:9,9,9,9,9,9,9,9 out1=i32:0,0,1,2,3,9

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @remainders(ptr %in, ptr %out, i32 %n) {
entry:
  %ring = alloca [3 x i32]
  store [3 x i32] zeroinitializer, ptr %ring
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, 1
  %newest = urem i32 %i, 3
  %oldest = urem i32 %next, 3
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

define ptx_kernel void @sides(ptr %in, ptr %out, i32 %n) {
entry:
  %ring = alloca [2 x i32]
  store [2 x i32] zeroinitializer, ptr %ring
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %newest = phi i32 [ 0, %entry ], [ %oldest, %loop ]
  %next = add nuw nsw i32 %i, 1
  %oldest = xor i32 %newest, 1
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

define ptx_kernel void @barrier(ptr %in, ptr %out, i32 %n) {
entry:
  %ring = alloca [3 x i32]
  store [3 x i32] zeroinitializer, ptr %ring
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, 1
  %newest = urem i32 %i, 3
  %oldest = urem i32 %next, 3
  %from = getelementptr i32, ptr %in, i32 %i
  %v = load i32, ptr %from
  %slot = getelementptr i32, ptr %ring, i32 %newest
  store i32 %v, ptr %slot
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %other = getelementptr i32, ptr %ring, i32 %oldest
  %late = load i32, ptr %other
  %to = getelementptr i32, ptr %out, i32 %i
  store i32 %late, ptr %to
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}
