; The host finds `table` by name and writes it, so --internalize must keep it.
; FLAGS: --internalize -O3
; CHECK-NOT: other
; CHECK: .visible .global .align 4 .u32 table
; CHECK-NOT: other
; CHECK: [table]

@other = addrspace(1) global i32 0
@table = addrspace(1) global i32 0

define ptx_kernel void @k(ptr %out) {
  %v = load i32, ptr addrspace(1) @table
  store i32 %v, ptr %out
  ret void
}

!omp_offload.info = !{!0}
!0 = !{i32 1, !"table", i32 0, i32 0}
