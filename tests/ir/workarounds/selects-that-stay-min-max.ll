; Each of these gives the same zero as a min or max does, or need not.
; FLAGS: -mcpu=sm_90
; CHECK-NOT: selp
; CHECK-DAG: max.f32 {{.*}}, 0f00000000;
; CHECK-DAG: min.f32 {{.*}}, 0f3F800000;
; CHECK-DAG: min.f32 {{.*}}, 0f00000000;
; CHECK-NOT: selp
; LAUNCH: arg1=f32:-0.0 out0=i32:0,0x80000000
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, float %x) {
  %positive = fcmp ogt float %x, 0.0
  %rectified = select i1 %positive, float %x, float 0.0
  store float %rectified, ptr %out

  %small = fcmp olt float %x, 1.0
  %capped = select i1 %small, float %x, float 1.0
  %out1 = getelementptr float, ptr %out, i64 1
  store float %capped, ptr %out1

  %negative = fcmp olt float %x, 0.0
  %loose = select nsz i1 %negative, float %x, float 0.0
  %out2 = getelementptr float, ptr %out, i64 2
  store float %loose, ptr %out2
  ret void
}
