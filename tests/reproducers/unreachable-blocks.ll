; The default pipelines drop the block themselves.
; FLAGS: -passes=verify
; CHECK: st.global.b32

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out) {
entry:
  br label %end

dead:
  %p = getelementptr i32, ptr %p, i64 1
  %v = load i32, ptr %p
  store i32 %v, ptr %out
  br label %end

end:
  %either = phi ptr [ %out, %entry ], [ %p, %dead ]
  %next = getelementptr i32, ptr %either, i64 1
  store i32 1, ptr %next
  ret void
}
