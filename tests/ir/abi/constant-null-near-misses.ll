; A kernel's parameter is no variable of the module, and a generic address is
; never null.
; FLAGS: -passes=reserve-constant-null -S
; UNCHANGED
target triple = "nvptx64-nvidia-cuda"

@table = addrspace(4) global i32 7

define ptx_kernel void @k(ptr %out, ptr addrspace(4) %given) {
  %null = icmp eq ptr addrspace(4) %given, null
  store i1 %null, ptr %out
  ret void
}

define i1 @generic(ptr %p) {
  %null = icmp eq ptr %p, null
  ret i1 %null
}
