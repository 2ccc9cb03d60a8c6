; Four loads are in flight, and no division counts the turns.
; FLAGS: -mcpu=sm_90 -O3
; CHECK-COUNT-5: ld.global.nc
; CHECK-NOT: div.
; LAUNCH: threads=3 arg2=0
; LAUNCH: threads=3 arg2=10
; LAUNCH: threads=3 arg2=47

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr noalias readonly %in, ptr %out, i32 %n) {
entry:
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %p = getelementptr i32, ptr %in, i32 %i
  %v = load i32, ptr %p
  %scaled = mul i32 %sum, 3
  %new = add i32 %scaled, %v
  %next = add nsw i32 %i, %size
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  store i32 %new, ptr %out
  ret void
}
