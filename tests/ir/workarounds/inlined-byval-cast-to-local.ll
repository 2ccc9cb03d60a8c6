; The callee relies on its copy being in local memory, so the caller's object
; cannot stand in for it.
; FLAGS: -mcpu=sm_90 -passes=cgscc(inline)
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: in0=i32:7 out1=i32:7
target triple = "nvptx64-nvidia-cuda"

define internal i32 @first(ptr readonly captures(none) byval(i32) align 4 %copy) memory(argmem: read) {
  %local = addrspacecast ptr %copy to ptr addrspace(5)
  %v = load i32, ptr addrspace(5) %local
  ret i32 %v
}

define ptx_kernel void @k(ptr align 4 %in, ptr %out) {
  %v = call i32 @first(ptr byval(i32) align 4 %in)
  store i32 %v, ptr %out
  ret void
}
