; The two copies have one source, but must keep two addresses, because pointers
; from different choices are compared.
; FLAGS: -mcpu=sm_90
; LAUNCH: threads=4 out0=i32:1,0,0,1

target triple = "nvptx64-nvidia-cuda"

@table = addrspace(4) externally_initialized constant [4 x i32] [i32 0, i32 0, i32 0, i32 0]

define ptx_kernel void @k(ptr %out) {
  %a = alloca [4 x i32]
  %b = alloca [4 x i32]
  call void @llvm.memcpy.p0.p4.i64(ptr align 4 %a, ptr addrspace(4) align 4 @table, i64 16, i1 false)
  call void @llvm.memcpy.p0.p4.i64(ptr align 4 %b, ptr addrspace(4) align 4 @table, i64 16, i1 false)
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = trunc i32 %tid to i1
  %high = icmp ugt i32 %tid, 1
  %p = select i1 %low, ptr %a, ptr %b
  %q = select i1 %high, ptr %a, ptr %b
  %same = icmp eq ptr %p, %q
  %flag = zext i1 %same to i32
  %zero = load i32, ptr %p
  %v = add i32 %flag, %zero
  %mine = getelementptr i32, ptr %out, i32 %tid
  store i32 %v, ptr %mine
  ret void
}
