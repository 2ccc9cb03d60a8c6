; second run: route-constant-reads changed its own result
; FLAGS: -mcpu=sm_90 --internalize
target triple = "nvptx64-nvidia-nvcl"

define ptx_kernel void @kernel0([4 x i32] %p12) {
entry:
  %local13 = alloca [4 x i32], align 4
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %v16 = extractvalue [4 x i32] %p12, 0
  store i32 %v16, ptr %local13, align 4
  %v35 = select i1 false, ptr %local13, ptr addrspacecast (ptr addrspace(4) null to ptr)
  %v40 = zext i32 %tid to i64
  %v41 = getelementptr i32, ptr %v35, i64 %v40
  %v42 = load i32, ptr %v41, align 4
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
