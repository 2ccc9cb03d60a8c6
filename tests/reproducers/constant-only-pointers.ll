; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg1=1 out0=i64:0
target triple = "nvptx64-nvidia-cuda"

define ptr @pick(i1 %none) {
entry:
  %slot = alloca i32
  br label %start
start:
  %empty = phi ptr [ null, %entry ]
  br i1 %none, label %join, label %some
some:
  br label %join
join:
  %p = phi ptr [ %slot, %some ], [ %empty, %start ]
  ret ptr %p
}
define ptx_kernel void @k(ptr %out, i1 %none) {
  %p = call ptr @pick(i1 %none)
  store ptr %p, ptr %out
  ret void
}
