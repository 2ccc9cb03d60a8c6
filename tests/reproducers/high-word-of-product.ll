; The executor does not model ptxas, so the test looks for what it miscompiles.
; FLAGS: -mcpu=sm_75 -O3
; FLAGS: -mcpu=sm_90 -O3
; CHECK-NOT: mov.b64 {{[{]}}
; LAUNCH: arg1=1000 arg2=0x24924925 arg3=7 arg4=1 out0=i32:1006
; LAUNCH: arg1=1000 arg2=0x24924925 arg3=7 arg4=3 out0=i32:1014
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @remainders(ptr %o, i32 %first, i32 %reciprocal, i32 %divisor, i32 %n) {
entry:
  %m = zext i32 %reciprocal to i64
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %first, %entry ], [ %new, %loop ]
  %wide = zext i32 %x to i64
  %product = mul i64 %wide, %m
  %high = lshr i64 %product, 32
  %quotient = trunc i64 %high to i32
  %multiple = mul i32 %quotient, %divisor
  %rest = sub i32 %x, %multiple
  %new = add i32 %x, %rest
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  store i32 %new, ptr %o
  ret void
}
