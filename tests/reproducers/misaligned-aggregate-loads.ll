; FLAGS: -O3
; LAUNCH: in0=i16:0,0,0,0,0,1,2,3,4 out1=i16:1,2,3,4
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out) {
  %at = getelementptr i8, ptr %in, i64 2
  %whole = load { i8, i64, [17000 x i8] }, ptr %at, align 2
  %member = extractvalue { i8, i64, [17000 x i8] } %whole, 1
  store i64 %member, ptr %out
  ret void
}
