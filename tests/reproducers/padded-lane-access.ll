; FLAGS: -O3
; LAUNCH: arg2=1 in0=i8:1,2,3,4,5,6,7,8 out1=i32:0x060504
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out, i32 noundef %any) {
  %both = load <2 x i24>, ptr %in
  %i = and i32 %any, 1
  %lane = extractelement <2 x i24> %both, i32 %i
  %wide = zext i24 %lane to i32
  store i32 %wide, ptr %out
  ret void
}
