; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: in0=i32:1,10,100 out1=i32:121
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %p, ptr %o) {
  %v = load <3 x i32>, ptr %p
  %next = shufflevector <3 x i32> %v, <3 x i32> poison, <3 x i32> <i32 1, i32 2, i32 poison>
  %pairs = add <3 x i32> %v, %next
  %second = shufflevector <3 x i32> %pairs, <3 x i32> poison, <3 x i32> <i32 1, i32 poison, i32 poison>
  %sums = add <3 x i32> %pairs, %second
  %r = extractelement <3 x i32> %sums, i32 0
  store i32 %r, ptr %o
  ret void
}
