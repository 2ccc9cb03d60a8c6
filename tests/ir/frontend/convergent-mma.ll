; LLVM does not mark the intrinsic, and there must still be one mma.
; FLAGS: -mcpu=sm_90 -O3
; FLAGS: -mcpu=sm_90 -O1
; CHECK: mma.sync
; CHECK-NOT: mma.sync
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out, ptr %seen, i32 %b) {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %inside = icmp ult i32 %lane, 16
  br i1 %inside, label %fetch, label %multiply
fetch:
  %x = load volatile i32, ptr %in
  br label %multiply
multiply:
  %a = phi i32 [ %x, %fetch ], [ 0, %entry ]
  %d = call { float, float, float, float } @llvm.nvvm.mma.m16n8k8.row.col.bf16(i32 %a, i32 %b, i32 %b, float 0.0, float 0.0, float 0.0, float 0.0)
  %d0 = extractvalue { float, float, float, float } %d, 0
  %p = getelementptr float, ptr %out, i32 %lane
  store float %d0, ptr %p
  br i1 %inside, label %mark, label %done
mark:
  store volatile i32 1, ptr %seen
  br label %done
done:
  ret void
}
