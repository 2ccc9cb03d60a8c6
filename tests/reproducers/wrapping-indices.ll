; Each index comes to the second entry of the table only by wrapping.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: kernel=negative arg2=100 arg3=57 in0=i32:5,6 out1=i32:6
; LAUNCH: kernel=truncated arg2=250 arg3=-3 in0=i32:5,6 out1=i32:6
; LAUNCH: kernel=subtracted arg2=-127 arg3=0 in0=i32:5,6 out1=i32:6
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @negative(ptr %table, ptr %out, i8 %x, i64 %middle) {
  %centre = getelementptr i32, ptr %table, i64 %middle
  %sum = add i8 %x, 100
  %i = sext i8 %sum to i64
  %p = getelementptr inbounds i32, ptr %centre, i64 %i
  %v = load i32, ptr %p
  store i32 %v, ptr %out
  ret void
}

define ptx_kernel void @truncated(ptr %table, ptr %out, i32 %x, i64 %middle) {
  %centre = getelementptr i32, ptr %table, i64 %middle
  %sum = add nuw nsw i32 %x, 10
  %low = trunc i32 %sum to i8
  %i = zext i8 %low to i64
  %p = getelementptr inbounds i32, ptr %centre, i64 %i
  %v = load i32, ptr %p
  store i32 %v, ptr %out
  ret void
}

define ptx_kernel void @subtracted(ptr %table, ptr %out, i8 %x, i64 %middle) {
  %centre = getelementptr i32, ptr %table, i64 %middle
  %rest = sub nsw i8 %x, -128
  %i = sext i8 %rest to i64
  %p = getelementptr inbounds i32, ptr %centre, i64 %i
  %v = load i32, ptr %p
  store i32 %v, ptr %out
  ret void
}
