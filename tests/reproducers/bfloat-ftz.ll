; ptxas must accept the comparison.
; FLAGS: -O0 --ftz -mcpu=sm_90
; CHECK: setp.lt{{.*}}.bf16

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, bfloat %a, bfloat %b) {
  %less = fcmp olt bfloat %a, %b
  %flag = zext i1 %less to i32
  store i32 %flag, ptr %out
  ret void
}
