; Numba clears a local array with one store, which must become a loop.
; FLAGS: -mcpu=sm_90 -O3
; CHECK: st.local.v
; CHECK: bra
; LAUNCH: arg1=999 arg2=999 out0=i32:1
; LAUNCH: arg1=0 arg2=999 out0=i32:0
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i64 %i, i64 %j) {
  %array = alloca [1000 x i32], align 4
  store [1000 x i32] zeroinitializer, ptr %array, align 4
  %set = getelementptr i32, ptr %array, i64 %i
  store i32 1, ptr %set
  %read = getelementptr i32, ptr %array, i64 %j
  %v = load i32, ptr %read
  store i32 %v, ptr %out
  ret void
}
