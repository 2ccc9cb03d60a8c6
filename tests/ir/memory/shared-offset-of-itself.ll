; An unreachable index may be its own operand.
; FLAGS: -O0
; LAUNCH: out0=i32:7
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef

define ptx_kernel void @k(ptr %out) {
  store i32 7, ptr %out
  ret void
dead:
  %i = add i32 %i, 1
  %wide = zext i32 %i to i64
  %e = getelementptr inbounds i32, ptr addrspace(3) @tile, i64 %wide
  store i32 1, ptr addrspace(3) %e
  br label %dead
}
