; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg0=1000 arg1=2 arg2=3 out0=i64:1060
target triple = "nvptx64-nvidia-cuda"
%record = type { [0 x i32], i32, i32, i32 }

define ptx_kernel void @k(ptr %p, i64 %a, i64 %b, ptr %o) {
  %first = getelementptr %record, ptr %p, i64 %a, i32 0
  store volatile ptr %first, ptr %o
  %sum = add i64 %a, %b
  %second = getelementptr %record, ptr %p, i64 %sum, i32 0
  store volatile ptr %second, ptr %o
  ret void
}
