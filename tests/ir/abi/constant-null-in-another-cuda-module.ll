; Another module may test this address, and this one may come first in the link.
; FLAGS: --relocatable
; CHECK: .weak .const .align 8 .u8 constant$first;
; CHECK-NEXT: .visible .const .align 4 .u32 table
target triple = "nvptx64-nvidia-cuda"

@table = addrspace(4) constant i32 7
