; The call does not repeat `byval`, and the callee still needs its local copy.
; FLAGS: -mcpu=sm_90 -passes=cgscc(inline)
; LAUNCH: in0=i32:7 out1=i32:7
target triple = "nvptx64-nvidia-cuda"

define i32 @read(ptr byval(i32) captures(none) %copy) memory(argmem: read) {
  %local = addrspacecast ptr %copy to ptr addrspace(5)
  %v = load i32, ptr addrspace(5) %local
  ret i32 %v
}

define ptx_kernel void @k(ptr %in, ptr %out) {
  %v = call i32 @read(ptr %in)
  store i32 %v, ptr %out
  ret void
}
