; With %base = -2, the indices wrap around to 0 and 1. Both reads share one
; address, which lies before the array.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: threads=4 arg1=4294967294 out0=i32:100,100,100,100
; LAUNCH: threads=4 arg1=0 out0=i32:302,302,302,302
; CHECK-DAG: ld.shared.b32 {{.*}}[[[AT:%rd[0-9]+]]+8]
; CHECK-DAG: ld.shared.b32 {{.*}}[[[AT]]+12]

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [4 x i32] undef

define ptx_kernel void @k(ptr %out, i32 %base) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %tid
  store i32 %tid, ptr addrspace(3) %own
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %i = add i32 %base, 2
  %i.wide = zext i32 %i to i64
  %a.at = getelementptr inbounds i32, ptr addrspace(3) @tile, i64 %i.wide
  %a = load i32, ptr addrspace(3) %a.at
  %j = add i32 %base, 3
  %j.wide = zext i32 %j to i64
  %b.at = getelementptr inbounds i32, ptr addrspace(3) @tile, i64 %j.wide
  %b = load i32, ptr addrspace(3) %b.at
  %scaled = mul i32 %b, 100
  %v = add i32 %a, %scaled
  %mine = getelementptr i32, ptr %out, i32 %tid
  store i32 %v, ptr %mine
  ret void
}
