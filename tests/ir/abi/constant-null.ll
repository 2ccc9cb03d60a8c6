; FLAGS: -O0
; FLAGS: -O3 --internalize
; FLAGS: -O3 --split-cost=1
; FLAGS: --relocatable
; FLAGS: -passes=reserve-constant-null -S
; LAUNCH: arg1=1 out0=i32:7
; LAUNCH: arg1=0 out0=i32:-1
target triple = "nvptx64-nvidia-cuda"

@table = addrspace(4) externally_initialized global [2 x i32] [i32 7, i32 8], align 512

define i32 @first(ptr addrspace(4) %p) noinline {
  %null = icmp eq ptr addrspace(4) %p, null
  br i1 %null, label %missing, label %present
present:
  %v = load i32, ptr addrspace(4) %p
  ret i32 %v
missing:
  ret i32 -1
}

define ptx_kernel void @k(ptr %out, i32 %x) {
  %found = icmp ne i32 %x, 0
  %p = select i1 %found, ptr addrspace(4) @table, ptr addrspace(4) null
  %v = call i32 @first(ptr addrspace(4) %p)
  store i32 %v, ptr %out
  ret void
}
