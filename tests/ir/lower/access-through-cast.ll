; Aligning the array lets the rows be moved 16 bytes at a time. Every dynamic
; array names the same address, so all are aligned. The last read is 4 bytes into
; a row, and stays narrow.
; FLAGS: -passes=expand-memory-copies -S
; CHECK: @rows = {{.*}} align 16
; CHECK: @bytes = {{.*}} align 16
; CHECK: store <4 x i32> %v, ptr addrspace(3) %row, align 16
; CHECK: load <4 x i32>, ptr addrspace(3) %shifted, align 4

target triple = "nvptx64-nvidia-cuda"

@rows = external addrspace(3) global [0 x [72 x half]], align 2
@bytes = external addrspace(3) global [0 x i8], align 1

define <4 x i32> @f(<4 x i32> %v, i64 %i) {
  %row = getelementptr inbounds [72 x half], ptr addrspace(3) @rows, i64 %i
  store <4 x i32> %v, ptr addrspace(3) %row, align 2
  %shifted = getelementptr inbounds i8, ptr addrspace(3) %row, i64 4
  %w = load <4 x i32>, ptr addrspace(3) %shifted, align 2
  ret <4 x i32> %w
}
