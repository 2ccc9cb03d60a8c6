; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg1=64 out0=i32:1
; LAUNCH: arg1=0 out0=i32:0
target triple = "nvptx64-nvidia-cuda"

@table = internal addrspace(3) global [64 x i32] undef

define ptr @slot(i64 %i) noinline {
  %inside = icmp ult i64 %i, 64
  %p = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(3) @table to ptr), i64 %i
  %r = select i1 %inside, ptr %p, ptr null
  ret ptr %r
}
define ptx_kernel void @k(ptr %out, i64 %i) {
  %p = call ptr @slot(i64 %i)
  %missing = icmp eq ptr %p, null
  %flag = zext i1 %missing to i32
  store i32 %flag, ptr %out
  ret void
}
