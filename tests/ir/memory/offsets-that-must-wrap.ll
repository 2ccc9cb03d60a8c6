; An index into global memory, or one that need not be in bounds, may be large.
; FLAGS: -passes=fold-shared-offsets -S
; UNCHANGED

target triple = "nvptx64-nvidia-cuda"

define void @f(ptr addrspace(1) %global, ptr addrspace(3) %shared, i32 %i) {
  %j = add i32 %i, 2
  %wide = zext i32 %j to i64
  %from = getelementptr inbounds i32, ptr addrspace(1) %global, i64 %wide
  %to = getelementptr i32, ptr addrspace(3) %shared, i64 %wide
  %v = load i32, ptr addrspace(1) %from
  store i32 %v, ptr addrspace(3) %to
  ret void
}
