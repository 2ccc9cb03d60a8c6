; The analysis of globals looks into @writer, but nothing optimises it.
; FLAGS: -S -O3
; CHECK: define void @writer({{.*}} [[KEPT:#[0-9]+]]
; CHECK: add i32 1, 1
; CHECK: attributes [[KEPT]] = {{.*}}optnone
target triple = "nvptx64-nvidia-cuda"

define void @again(ptr %p) noinline {
  %v = load i32, ptr %p
  %done = icmp eq i32 %v, 0
  br i1 %done, label %end, label %deeper
deeper:
  call void @writer(ptr %p)
  br label %end
end:
  ret void
}

define void @writer(ptr %p) noinline optnone {
  %two = add i32 1, 1
  store i32 %two, ptr %p
  call void @again(ptr %p)
  ret void
}
