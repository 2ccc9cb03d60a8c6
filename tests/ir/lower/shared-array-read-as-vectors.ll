; A shared array is aligned as its accesses assume, and another is left alone.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK-DAG: .shared .align 16 .b8 wide[
; CHECK-DAG: .shared .align 16 .b8 fields[
; CHECK-DAG: .shared .align 4 .b8 narrow[
; LAUNCH: arg1=4 out0=i32:1,2,3,4
target triple = "nvptx64-nvidia-cuda"

@narrow = internal addrspace(3) global [7 x i32] undef, align 4
@fields = internal addrspace(3) global [8 x i32] undef, align 4
@wide = internal addrspace(3) global [8 x i32] undef, align 4

define ptx_kernel void @k(ptr %out, i32 %i) {
  %one = getelementptr i32, ptr addrspace(3) @narrow, i32 %i
  store volatile i32 1, ptr addrspace(3) %one, align 4
  %four = getelementptr i32, ptr addrspace(3) @wide, i32 %i
  store volatile <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr addrspace(3) %four, align 16
  %v = load volatile <4 x i32>, ptr addrspace(3) %four, align 16
  store <4 x i32> %v, ptr %out, align 16
  %first = getelementptr i32, ptr addrspace(3) @fields, i32 %i
  store volatile i32 1, ptr addrspace(3) %first, align 16
  ret void
}
