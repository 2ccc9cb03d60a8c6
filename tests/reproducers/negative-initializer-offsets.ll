; ptxas must accept the initial value.
; FLAGS: -O0
; CHECK: before = table{{\+?}}-4;

target triple = "nvptx64-nvidia-cuda"

@table = addrspace(1) global [4 x i32] zeroinitializer
@before = addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 -4)
