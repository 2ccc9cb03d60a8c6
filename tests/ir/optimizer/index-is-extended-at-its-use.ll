; The second address is one mad.wide too, and needs no 64-bit index.
; FLAGS: -mcpu=sm_90
; CHECK-NOT: cvt.s64.s32
; LAUNCH: arg2=2 in0=i32:0,0,7 in1=i16:4,5,6 out1=i16:4,5,7
; LAUNCH: arg2=1 in0=i32:0,0,7 in1=i16:4,5 out1=i16:4,5

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out, i32 %n) {
entry:
  %i = sext i32 %n to i64
  %from = getelementptr i32, ptr %in, i64 %i
  %v = load i32, ptr %from
  %any = icmp ne i32 %v, 0
  br i1 %any, label %write, label %done

write:
  %to = getelementptr i16, ptr %out, i64 %i
  %low = trunc i32 %v to i16
  store i16 %low, ptr %to
  br label %done

done:
  ret void
}
