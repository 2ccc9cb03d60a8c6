; With short pointers, the optimiser's lookup tables hold 32-bit addresses, which
; PTX cannot initialise. The entries are computed where they are read.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg1=0 out0=i32:1
; LAUNCH: arg1=1 out0=i32:3
; CHECK-NOT: lookup

target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@a = addrspace(4) externally_initialized constant i32 1
@b = addrspace(4) externally_initialized constant i32 3
@lookup = private unnamed_addr constant [2 x ptr addrspace(4)] [ptr addrspace(4) @a, ptr addrspace(4) @b]

define ptx_kernel void @k(ptr %out, i32 %which) {
  %e = getelementptr inbounds ptr addrspace(4), ptr @lookup, i32 %which
  %p = load ptr addrspace(4), ptr %e
  %v = load i32, ptr addrspace(4) %p
  store i32 %v, ptr %out
  ret void
}
