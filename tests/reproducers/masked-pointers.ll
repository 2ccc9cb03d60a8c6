; An address in shared memory is rounded down, as std::align does.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK: ld.volatile.shared
; LAUNCH: arg1=27 out0=i32:42
target triple = "nvptx64-nvidia-cuda"

@s = internal addrspace(3) global [64 x i32] undef, align 16

define ptx_kernel void @k(ptr %out, i64 %i) {
  store i32 42, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @s, i64 20)
  %p = getelementptr i8, ptr addrspacecast (ptr addrspace(3) @s to ptr), i64 %i
  %down = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -16)
  %q = getelementptr i8, ptr %down, i64 4
  %v = load volatile i32, ptr %q
  store i32 %v, ptr %out
  ret void
}
