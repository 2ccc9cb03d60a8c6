; Each term of the index is the same throughout a warp, so the read stays in the
; constant bank.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: threads=64
; CHECK-NOT: cvta.const
; CHECK: ld.const

target triple = "nvptx64-nvidia-cuda"

@table = addrspace(4) externally_initialized constant [4 x i32] [i32 3, i32 1, i32 4, i32 5]

define ptx_kernel void @k(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %warp = lshr i32 %tid, 5
  %leader = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %tid, i32 1, i32 31)
  %row = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %sum = add i32 %warp, %leader
  %all = add i32 %sum, %row
  %i = and i32 %all, 3
  %e = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(4) @table to ptr), i32 %i
  %v = load i32, ptr %e
  %mine = getelementptr i32, ptr %out, i32 %tid
  store i32 %v, ptr %mine
  ret void
}
