; @takes rules out generic addresses of constants, so a read that may reach one
; stays as it is, though a parameter alone could be routed.
; FLAGS: -S -mcpu=sm_90 -passes=route-constant-reads
; UNCHANGED
target triple = "nvptx64-nvidia-nvcl"

@table = addrspace(4) externally_initialized global [4 x i32] zeroinitializer

define ptx_kernel void @takes(ptr addrspace(4) %constants) {
  ret void
}

define ptx_kernel void @k(ptr byval([4 x i32]) align 4 %own, i1 %which, ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %either = select i1 %which, ptr %own, ptr addrspacecast (ptr addrspace(4) @table to ptr)
  %entry = getelementptr i32, ptr %either, i32 %tid
  %v = load i32, ptr %entry
  store i32 %v, ptr %out
  ret void
}
