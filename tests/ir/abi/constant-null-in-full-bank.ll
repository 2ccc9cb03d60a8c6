; Nothing here tests a pointer, so the whole bank stays the program's.
; FLAGS: --relocatable -passes=reserve-constant-null -S
; UNCHANGED
target triple = "nvptx64-nvidia-cuda"

@table = addrspace(4) global [16384 x i32] zeroinitializer
