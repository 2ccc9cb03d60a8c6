; The executor does not model ptxas, so the test looks for what it miscompiles.
; FLAGS: -mcpu=sm_90
; CHECK-NOT: mul.hi
; LAUNCH: kernel=row arg1=641 arg2=0 out0=i32:3
; LAUNCH: kernel=loop arg1=641 arg2=9 out0=i32:9
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @row(ptr %o, i32 %x, i32 %y) {
  %step = udiv i32 %x, 641
  %once = add i32 %y, %step
  %twice = add i32 %once, %step
  %r = add i32 %twice, %step
  store i32 %r, ptr %o
  ret void
}

define ptx_kernel void @loop(ptr %o, i32 %x, i32 %n) {
entry:
  %step = udiv i32 %x, 641
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %r, %body ]
  %r = add i32 %sum, %step
  %next = add i32 %i, 1
  %last = icmp eq i32 %next, %n
  br i1 %last, label %done, label %body
done:
  store i32 %r, ptr %o
  ret void
}
