; FLAGS: -O0
; A local address must survive its conversion to a generic one and back.
; LAUNCH: out0=i32:1
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, ptr %scratch) {
  %slot = alloca i32, addrspace(5)
  %generic = addrspacecast ptr addrspace(5) %slot to ptr
  store volatile ptr %generic, ptr %scratch
  %loaded = load volatile ptr, ptr %scratch
  %local = addrspacecast ptr %loaded to ptr addrspace(5)
  %same = icmp eq ptr addrspace(5) %local, %slot
  %v = zext i1 %same to i32
  store i32 %v, ptr %out
  ret void
}
