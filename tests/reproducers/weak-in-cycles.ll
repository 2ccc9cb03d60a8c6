; Another module may replace @hook with one that writes, so both stores stay.
; FLAGS: -O3 --relocatable
; FLAGS: -O1 --relocatable
; CHECK-LABEL: .entry k(
; CHECK: st.global
; CHECK: call
; CHECK: st.global
target triple = "nvptx64-nvidia-cuda"

define weak void @hook(i32 %levels, ptr %p) {
  %done = icmp eq i32 %levels, 0
  br i1 %done, label %end, label %deeper
deeper:
  %fewer = sub i32 %levels, 1
  call void @again(i32 %fewer, ptr %p)
  br label %end
end:
  ret void
}

define void @again(i32 %levels, ptr %p) noinline {
  call void @hook(i32 %levels, ptr %p)
  ret void
}

define ptx_kernel void @k(ptr %out, i32 %levels) {
  store i32 0, ptr %out
  call void @hook(i32 %levels, ptr %out)
  store i32 0, ptr %out
  ret void
}
