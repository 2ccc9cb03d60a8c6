; The second index wraps to a negative number.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg1=100 arg2=56 out0=i32:2
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %table, i8 %a, i64 %middle) {
  %p = getelementptr i32, ptr %table, i64 %middle
  %i = sext i8 %a to i64
  %first = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %first
  %sum = add i8 %a, 100
  %j = sext i8 %sum to i64
  %second = getelementptr i32, ptr %p, i64 %j
  store i32 2, ptr %second
  ret void
}
