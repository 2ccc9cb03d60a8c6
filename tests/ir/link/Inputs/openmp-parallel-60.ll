; The entry point that tells LLVM 22's run time from older ones. It runs the
; region in the calling thread.

define void @__kmpc_parallel_60(ptr %place, i32 %id, i32 %if, i32 %threads, i32 %bind, ptr %region, ptr %wrapper, ptr %data, i64 %count, i32 %strict) {
  call void %region(ptr null, ptr null)
  ret void
}
