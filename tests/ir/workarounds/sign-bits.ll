; A NaN keeps its payload in vectors, and after a choice between floats.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: kernel=pair in0=i32:0x7FC01234,1 out1=i32:0xFFC01234,0x80000001
; LAUNCH: kernel=chosen arg2=1 in0=i64:0xFFF8000000001234 out1=i64:0x7FF8000000001234
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @pair(ptr %in, ptr %out) {
  %x = load <2 x float>, ptr %in
  %bits = bitcast <2 x float> %x to <2 x i32>
  %flipped = xor <2 x i32> %bits, splat (i32 -2147483648)
  %r = bitcast <2 x i32> %flipped to <2 x float>
  store volatile <2 x float> %r, ptr %out
  ret void
}

define ptx_kernel void @chosen(ptr %in, ptr %out, i1 %read) {
entry:
  br i1 %read, label %fetch, label %join
fetch:
  %x = load volatile double, ptr %in
  br label %join
join:
  %either = phi double [ %x, %fetch ], [ -1.0, %entry ]
  %r = call double @llvm.fabs.f64(double %either)
  store double %r, ptr %out
  ret void
}
