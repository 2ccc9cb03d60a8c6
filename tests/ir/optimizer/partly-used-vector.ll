; One load serves both fields.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK: ld.global
; CHECK-NOT: ld.global
; LAUNCH: in0=i8:1,2,3,4 in1=i8:9 out1=i8:3
; LAUNCH: in0=i8:0,2,3,4 in1=i8:9 out1=i8:9

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out) {
entry:
  %x = load i8, ptr %in, align 4
  %any = icmp ne i8 %x, 0
  br i1 %any, label %more, label %done

more:
  %p = getelementptr i8, ptr %in, i64 2
  %z = load i8, ptr %p
  store i8 %z, ptr %out
  br label %done

done:
  ret void
}
