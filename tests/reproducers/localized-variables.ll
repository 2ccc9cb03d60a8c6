; Thread 0 must see what thread 32 has found.
; FLAGS: -mcpu=sm_90 -O3
; FLAGS: -mcpu=sm_90 -O1
; LAUNCH: threads=64 out0=i32:1
target triple = "nvptx64-nvidia-cuda"

@found = internal global i32 0

define ptx_kernel void @k(ptr %out) norecurse {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store atomic i32 0, ptr @found monotonic, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %finds = icmp eq i32 %thread, 32
  br i1 %finds, label %tell, label %meet
tell:
  store i32 1, ptr @found
  br label %meet
meet:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %any = load i32, ptr @found
  %mine = getelementptr i32, ptr %out, i32 %thread
  store i32 %any, ptr %mine
  ret void
}
