; The executor does not model ptxas, so the test looks for what it miscompiles.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK: pick_param_0; {{.*}} prefetch
; CHECK: alloca{{.*}} prefetch
; LAUNCH: kernel=parameter arg1=2 in0=i32:10,20,30,40 out0=i32:30
; LAUNCH: kernel=grown arg1=3 out0=i32:5
target triple = "nvptx64-nvidia-cuda"
define weak i32 @pick(ptr byval([4 x i32]) align 4 %table, i32 %i) noinline {
  %place = getelementptr i32, ptr %table, i32 %i
  %v = load i32, ptr %place
  ret i32 %v
}

define ptx_kernel void @parameter(ptr %o, i32 %i) {
  %frame = alloca [4 x i32], align 4
  call void @llvm.memcpy(ptr align 4 %frame, ptr align 4 %o, i64 16, i1 false)
  %v = call i32 @pick(ptr byval([4 x i32]) align 4 %frame, i32 %i)
  store i32 %v, ptr %o
  ret void
}

; Each turn reads the slot of the turn before, and the first reads the frame.
define ptx_kernel void @grown(ptr %o, i32 %n) {
entry:
  %frame = alloca i32
  store i32 2, ptr %frame
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = phi ptr [ %frame, %entry ], [ %slot, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %next = add i32 %i, 1
  %slot = alloca i32, i32 %n
  store i32 %next, ptr %slot
  %v = load i32, ptr %before
  %new = add i32 %sum, %v
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  store i32 %new, ptr %o
  ret void
}
