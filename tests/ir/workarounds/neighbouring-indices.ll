; Each index is one stride past the last, so its address is still made from the
; last address.
; FLAGS: -mcpu=sm_90
; CHECK: st.global
; CHECK: mul.wide.s32 [[STEP:%rd[0-9]+]], %r{{[0-9]+}}, 4;
; CHECK: add.s64 [[SECOND:%rd[0-9]+]], %rd{{[0-9]+}}, [[STEP]];
; CHECK: add.s64 %rd{{[0-9]+}}, [[SECOND]], [[STEP]];
; LAUNCH: arg1=4 arg2=-2 out0=i32:3,0,2,0,1 in0=i32:0,0,0,0,0
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, i32 %a, i32 %s) {
  %i = sext i32 %a to i64
  %first = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %first
  %b = add nsw i32 %a, %s
  %j = sext i32 %b to i64
  %second = getelementptr i32, ptr %p, i64 %j
  store i32 2, ptr %second
  %c = add nsw i32 %b, %s
  %k = sext i32 %c to i64
  %third = getelementptr i32, ptr %p, i64 %k
  store i32 3, ptr %third
  ret void
}
