; @full uses all 48 KiB, so padding would make ptxas refuse it. @roomy has room,
; although the module as a whole is over the limit.
; FLAGS: -mcpu=sm_90
; LAUNCH: kernel=full in0=i32:5 out1=i32:5
; LAUNCH: kernel=roomy in0=i32:5 out1=i32:5
; CHECK-DAG: .shared .align 4 .b8 buffer{{.*}}[49148]
; CHECK-DAG: .shared .align 16 .b8 buffer{{.*}}[40000]

target triple = "nvptx64-nvidia-cuda"

@flags.full = internal addrspace(3) global i32 undef, align 4
@buffer.full = internal addrspace(3) global [49148 x i8] undef, align 4

define ptx_kernel void @full(ptr %in, ptr %out) {
  store volatile i32 1, ptr addrspace(3) @flags.full
  call void @llvm.memcpy.p3.p0.i64(ptr addrspace(3) align 4 @buffer.full, ptr align 16 %in, i64 32, i1 false)
  %v = load volatile i32, ptr addrspace(3) @buffer.full
  store i32 %v, ptr %out
  ret void
}

@flags.roomy = internal addrspace(3) global i32 undef, align 4
@buffer.roomy = internal addrspace(3) global [40000 x i8] undef, align 4

define ptx_kernel void @roomy(ptr %in, ptr %out) {
  store volatile i32 1, ptr addrspace(3) @flags.roomy
  call void @llvm.memcpy.p3.p0.i64(ptr addrspace(3) align 4 @buffer.roomy, ptr align 16 %in, i64 32, i1 false)
  %v = load volatile i32, ptr addrspace(3) @buffer.roomy
  store i32 %v, ptr %out
  ret void
}
