; A library with intrinsics that LLVM 22 has changed.
; llvm-as-14 old-intrinsics.ll -o old-intrinsics.14.bc

target triple = "nvptx64-nvidia-cuda"

@counter = addrspace(1) global i32 41

declare i32 @llvm.nvvm.atomic.load.inc.32.p1i32(i32 addrspace(1)*, i32)
declare i64 @llvm.nvvm.match.any.sync.i64(i32, i64)

define i32 @count() {
  %old = call i32 @llvm.nvvm.atomic.load.inc.32.p1i32(i32 addrspace(1)* @counter, i32 99)
  ret i32 %old
}

define i32 @match() {
  %lanes = call i64 @llvm.nvvm.match.any.sync.i64(i32 1, i64 5)
  %mask = trunc i64 %lanes to i32
  ret i32 %mask
}
