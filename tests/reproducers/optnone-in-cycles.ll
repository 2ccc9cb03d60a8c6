; The last store looks redundant if the call is taken not to write.
; FLAGS: -O3
; FLAGS: -O1
; LAUNCH: out0=i32:0
target triple = "nvptx64-nvidia-cuda"

define internal void @again(i32 %levels) {
  %done = icmp eq i32 %levels, 0
  br i1 %done, label %end, label %deeper
deeper:
  call void @writer(i32 0, ptr null)
  br label %end
end:
  ret void
}

define void @writer(i32 %levels, ptr %p) noinline optnone {
  call void @again(i32 %levels)
  store i32 1, ptr %p
  ret void
}

define ptx_kernel void @k(ptr %out) {
  store i32 0, ptr %out
  call void @writer(i32 0, ptr %out)
  store i32 0, ptr %out
  ret void
}
