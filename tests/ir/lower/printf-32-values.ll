; FLAGS: -O3
; CHECK: vprintf

@format = private addrspace(4) constant [15 x i8] c"%v16hld%v16hld\00"

declare i32 @printf(ptr addrspace(4), ...)

define ptx_kernel void @k(<16 x i32> %v) {
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, <16 x i32> %v, <16 x i32> %v)
  ret void
}
