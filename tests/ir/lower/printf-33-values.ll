; FLAGS: -O3
; ERROR: printf is given 33 values

@format = private addrspace(4) constant [17 x i8] c"%v16hld%v16hld%d\00"

declare i32 @printf(ptr addrspace(4), ...)

define ptx_kernel void @k(<16 x i32> %v) {
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, <16 x i32> %v, <16 x i32> %v, i32 0)
  ret void
}
