; An argument is aligned as its callee declares the parameter, whoever that is.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: in0=i64:5,7 out0=i64:7
target triple = "nvptx64-nvidia-cuda"

@callee = addrspace(1) externally_initialized global ptr @second

define i64 @second(ptr byval({ i64, i64 }) align 2 %pair) {
  %place = getelementptr i8, ptr %pair, i32 8
  %v = load i64, ptr %place, align 2
  ret i64 %v
}

define ptx_kernel void @k(ptr %o) {
  %f = load ptr, ptr addrspace(1) @callee
  %v = call i64 %f(ptr byval({ i64, i64 }) align 2 %o)
  store i64 %v, ptr %o
  ret void
}
