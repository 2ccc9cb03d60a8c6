; FLAGS: --relocatable
; ERROR: PTX cannot give the alias 'whole' the address
target triple = "nvptx64-nvidia-cuda"

@table = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@whole = alias [4 x i32], ptr addrspace(1) @table
