; The test for a bias chooses between two loops, so no turn makes it.
; FLAGS: -mcpu=sm_90 -O3
; CHECK: setp.{{eq|ne}}.b32 [[ADDS:%p[0-9]+]], %r{{[0-9]+}}, 0
; CHECK: @[[ADDS]] bra
; CHECK-NOT: @[[ADDS]] bra
; LAUNCH: threads=1 arg2=5 arg3=0 in0=i32:1,2,3,4,5 in1=i32:10,20,30,40,50 out0=i32:3,6,9,12,15
; LAUNCH: threads=1 arg2=5 arg3=1 in0=i32:1,2,3,4,5 in1=i32:10,20,30,40,50 out0=i32:33,66,99,132,165

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %x, ptr %bias, i32 %n, i32 %hasBias) {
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
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
