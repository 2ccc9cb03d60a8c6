; PTX has no volatile load from a parameter, whether a load or a copy makes it.
; FLAGS: -mcpu=sm_75
; FLAGS: -mcpu=sm_90 -O0
; FLAGS: -mcpu=sm_90 -O3
; CHECK-NOT: volatile.param
; LAUNCH: in0=i64:5,7 out1=i64:5,7,5,7

target triple = "nvptx64-nvidia-cuda"

define void @copy(ptr byval({ i64, i64 }) align 8 %pair, ptr %out) noinline {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = phi ptr [ %pair, %entry ], [ %pair, %loop ]
  %to = getelementptr { i64, i64 }, ptr %out, i32 %i
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 16, i1 true)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define ptx_kernel void @k(ptr %in, ptr %out) {
  call void @copy(ptr byval({ i64, i64 }) align 8 %in, ptr %out)
  ret void
}
