; Each turn adds a node to a list, which is walked afterwards.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg2=2 in1=i32:1,2 out0=i32:7
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, ptr %in, i32 %n) {
entry:
  br label %push

push:
  %i = phi i32 [ 0, %entry ], [ %next.i, %push ]
  %head = phi ptr [ null, %entry ], [ %node, %push ]
  %node = alloca i8, i64 16, align 8
  store ptr %head, ptr %node, align 8
  %from = getelementptr inbounds i32, ptr %in, i32 %i
  %v = load i32, ptr %from, align 4
  %field = getelementptr inbounds i8, ptr %node, i64 8
  store i32 %v, ptr %field, align 8
  %next.i = add nuw i32 %i, 1
  %more = icmp ult i32 %next.i, %n
  br i1 %more, label %push, label %walk

walk:
  %p = phi ptr [ %node, %push ], [ %next, %walk ]
  %sum = phi i32 [ 0, %push ], [ %new, %walk ]
  %at = getelementptr inbounds i8, ptr %p, i64 8
  %w = load i32, ptr %at, align 8
  %scaled = mul i32 %sum, 3
  %new = add i32 %scaled, %w
  %next = load ptr, ptr %p, align 8
  %end = icmp eq ptr %next, null
  br i1 %end, label %done, label %walk

done:
  store i32 %new, ptr %out, align 4
  ret void
}
