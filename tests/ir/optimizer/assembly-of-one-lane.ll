; Without the mark, the loop around the assembly is unrolled.
; FLAGS: -mcpu=sm_90 -O3
; CHECK-COUNT-5: not.b32 t
; LAUNCH: arg2=5 in0=i32:-1,-2,-1,-1,-3 out1=i32:29

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %p = getelementptr i32, ptr %in, i32 %i
  %raw = load i32, ptr %p
  %v = call i32 asm "{ .reg .b32 t; not.b32 t, $1; mov.b32 $0, t; }", "=r,r"(i32 %raw) convergent
  %scaled = mul i32 %sum, 3
  %new = add i32 %scaled, %v
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  store i32 %new, ptr %out
  ret void
}
