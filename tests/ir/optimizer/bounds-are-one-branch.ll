; Both bounds are tested ahead of one branch, although the second takes work.
; FLAGS: -mcpu=sm_90 -O3
; CHECK: bra
; CHECK-NOT: bra
; LAUNCH: threads=1 arg1=1 arg2=2 arg3=20 in0=i32:7 out0=i32:8
; LAUNCH: threads=1 arg1=-1 arg2=2 arg3=20 in0=i32:7 out0=i32:7
; LAUNCH: threads=1 arg1=1 arg2=9 arg3=20 in0=i32:7 out0=i32:7

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, i32 %x, i32 %y, i32 %height) {
entry:
  %isInside = icmp sge i32 %x, 0
  br i1 %isInside, label %second, label %exit

second:
  %scaled = mul i32 %y, 3
  %row = add i32 %scaled, %x
  %fits = icmp slt i32 %row, %height
  br i1 %fits, label %body, label %exit

body:
  %v = load i32, ptr %p
  %new = add i32 %v, 1
  store i32 %new, ptr %p
  br label %exit

exit:
  ret void
}
