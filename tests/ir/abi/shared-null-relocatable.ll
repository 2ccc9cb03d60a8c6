; FLAGS: --relocatable
; ERROR: a shared pointer is compared with plain null
target triple = "nvptx64-nvidia-cuda"

define i32 @is_null(ptr addrspace(3) %p) noinline {
  %null = icmp eq ptr addrspace(3) %p, null
  %v = zext i1 %null to i32
  ret i32 %v
}
