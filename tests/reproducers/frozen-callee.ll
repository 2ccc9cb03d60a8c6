; FLAGS: -O0
; CHECK: call.uni
define void @callee() {
  ret void
}

define ptx_kernel void @k() {
  %frozen = freeze ptr @callee
  call void %frozen()
  ret void
}
