; FLAGS: -O0
; LAUNCH: arg1=4 in0=i64:0x12,0 out0=i64:0x120
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, i32 %n) {
  %v = load i72, ptr %p
  %count = zext i32 %n to i72
  %rotated = call i72 @llvm.fshl(i72 %v, i72 %v, i72 %count)
  store i72 %rotated, ptr %p
  ret void
}
