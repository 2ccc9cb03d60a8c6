; ptxas can keep the first array in registers, once each access is a word.
; FLAGS: -mcpu=sm_90 -O3
; CHECK-LABEL: .entry words
; CHECK-NOT: st.local.v
; CHECK-LABEL: .entry bytes
; CHECK: st.local.v
; LAUNCH: kernel=words arg2=1 arg3=2 in0=i32:1,2,3,4 out1=i32:3
; LAUNCH: kernel=words arg2=2 arg3=2 in0=i32:1,2,3,4 out1=i32:9

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @words(ptr %in, ptr %out, i32 %i, i32 %j) {
  %array = alloca [4 x i32], align 16
  %all = load <4 x i32>, ptr %in
  store <4 x i32> %all, ptr %array
  %to = getelementptr i32, ptr %array, i32 %i
  store i32 9, ptr %to
  %from = getelementptr i32, ptr %array, i32 %j
  %v = load i32, ptr %from
  store i32 %v, ptr %out
  ret void
}

define ptx_kernel void @bytes(ptr %in, ptr %out, i32 %i, i32 %j) {
  %array = alloca [4 x i32], align 16
  %all = load <4 x i32>, ptr %in
  store <4 x i32> %all, ptr %array
  %to = getelementptr i8, ptr %array, i32 %i
  store i8 9, ptr %to
  %from = getelementptr i32, ptr %array, i32 %j
  %v = load i32, ptr %from
  store i32 %v, ptr %out
  ret void
}
