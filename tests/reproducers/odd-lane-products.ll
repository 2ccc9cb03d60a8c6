; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: in1=i32:1,1,1 out0=i32:-1
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %o, ptr %in) {
  %v = load <3 x i32>, ptr %in
  %positive = icmp sgt <3 x i32> %v, zeroinitializer
  %signs = sext <3 x i1> %positive to <3 x i32>
  %r = call i32 @llvm.vector.reduce.mul(<3 x i32> %signs)
  store i32 %r, ptr %o
  ret void
}
