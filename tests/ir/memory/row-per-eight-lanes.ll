; Four entries are read in each warp, so the read leaves the constant bank.
; FLAGS: -mcpu=sm_90
; LAUNCH: threads=32
; CHECK: cvta.const

target triple = "nvptx64-nvidia-cuda"

@table = addrspace(4) externally_initialized constant [4 x i32] [i32 3, i32 1, i32 4, i32 5]

define ptx_kernel void @k(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %group = lshr i32 %tid, 3
  %i = and i32 %group, 3
  %e = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(4) @table to ptr), i32 %i
  %v = load i32, ptr %e
  %mine = getelementptr i32, ptr %out, i32 %tid
  store i32 %v, ptr %mine
  ret void
}
