; The printer would drop the eight bytes after the address.
; FLAGS: -mcpu=sm_90
; LAUNCH: out0=i64:7
target triple = "nvptx64-nvidia-cuda"

@row = addrspace(1) global i32 0
@table = addrspace(1) global { ptr, <2 x i64> } { ptr addrspacecast (ptr addrspace(1) @row to ptr), <2 x i64> <i64 7, i64 0> }
define ptx_kernel void @k(ptr %out) {
  %v = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 16)
  store i64 %v, ptr %out
  ret void
}
