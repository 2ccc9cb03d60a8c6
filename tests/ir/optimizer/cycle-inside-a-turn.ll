; The load runs again after the store of its own turn, so it cannot start early.
; FLAGS: -mcpu=sm_90 -passes=function(make-fast-loops)
; LAUNCH: arg1=0 arg2=1 in0=i32:1,2,3,4 out0=i32:27,18,81,108
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %data, i32 %a, i32 %b) {
entry:
  %n = add i32 %a, 16
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr inbounds i32, ptr %data, i32 %i
  %c = icmp eq i32 %i, %b
  br i1 %c, label %side, label %read
side:
  %t = phi i32 [ %a, %loop ], [ %k, %write ]
  %t1 = add i32 %t, 1
  br label %read
read:
  %k = phi i32 [ 0, %loop ], [ %t1, %side ]
  %v = load i32, ptr %p
  %more = icmp ult i32 %k, 3
  br i1 %more, label %write, label %latch
write:
  %new = mul i32 %v, 3
  store i32 %new, ptr %p
  br label %side
latch:
  %next = add nuw nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
