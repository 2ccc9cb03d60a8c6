; FLAGS: -O3
; The optimiser raises the alignment of the load to 16.
; LAUNCH: out0=i8:1,2,3,4
target triple = "nvptx64-nvidia-cuda"

@flag = addrspace(1) global i8 1
@bytes = addrspace(1) global [20 x i8] c"\01\02\03\04................"

define ptx_kernel void @k(ptr %out) {
  %v = load i32, ptr addrspace(1) @bytes, align 1
  store i32 %v, ptr %out
  ret void
}
