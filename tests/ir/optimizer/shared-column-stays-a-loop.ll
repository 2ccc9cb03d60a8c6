; These words are not adjacent.
; FLAGS: -mcpu=sm_90 -O3
; CHECK: bra

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [256 x i32] undef

define ptx_kernel void @k(ptr %in, ptr %out, i32 %n) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %from = getelementptr i32, ptr %in, i32 %t
  %own = load i32, ptr %from
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  store i32 %own, ptr addrspace(3) %mine
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %at = mul i32 %i, 2
  %p = getelementptr i32, ptr addrspace(3) @tile, i32 %at
  %v = load i32, ptr addrspace(3) %p
  %scaled = mul i32 %sum, 3
  %new = add i32 %scaled, %v
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 96
  br i1 %again, label %loop, label %done

done:
  %to = getelementptr i32, ptr %out, i32 %t
  store i32 %new, ptr %to
  ret void
}
