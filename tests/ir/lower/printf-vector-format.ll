; The driver knows no vector conversions, so the format has to be rewritten.
; FLAGS: -O3
; ERROR: needs a format that is known at compile time

declare i32 @printf(ptr addrspace(4), ...)

define ptx_kernel void @k(ptr addrspace(4) %format, <2 x i32> %v) {
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) %format, <2 x i32> %v)
  ret void
}
