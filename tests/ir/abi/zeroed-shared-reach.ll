; FLAGS: -passes=clear-shared-variables -S
; CHECK: @count = {{.*}} undef
; CHECK-LABEL: @publishes(
; CHECK-LABEL: @indirect(
; CHECK-NEXT: alloca
; CHECK-NEXT: $clear
; CHECK-NEXT: barrier
; CHECK-LABEL: @unrelated(
; CHECK-NEXT: ret void
target triple = "nvptx64-nvidia-cuda"

@count = internal addrspace(3) global [37 x i32] zeroinitializer

define internal i32 @bump() noinline {
  %last = getelementptr i32, ptr addrspace(3) @count, i32 36
  %old = atomicrmw add ptr addrspace(3) %last, i32 1 monotonic
  ret i32 %old
}

define ptx_kernel void @publishes(ptr %out) {
  store ptr @bump, ptr %out
  ret void
}

define ptx_kernel void @indirect(ptr %f) {
  call i32 %f()
  %slot = alloca i32
  ret void
}

define ptx_kernel void @unrelated() {
  ret void
}
