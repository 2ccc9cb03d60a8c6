; Each thread shifts by its own number, on both sides of 64.
; FLAGS: -mcpu=sm_90
; LAUNCH: threads=72
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @ashr72(ptr %p) {
  %x = load i72, ptr %p
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %n = zext i32 %lane to i72
  %r = ashr i72 %x, %n
  %slot = getelementptr [2 x i256], ptr %p, i32 0, i32 1
  %at = getelementptr i256, ptr %slot, i32 %lane
  store i72 %r, ptr %at
  ret void
}

define ptx_kernel void @shl128(ptr %p) {
  %x = load i128, ptr %p
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %n = zext i32 %lane to i128
  %r = shl i128 %x, %n
  %slot = getelementptr [2 x i256], ptr %p, i32 0, i32 1
  %at = getelementptr i256, ptr %slot, i32 %lane
  store i128 %r, ptr %at
  ret void
}

define ptx_kernel void @lshr128(ptr %p) {
  %x = load i128, ptr %p
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %n = zext i32 %lane to i128
  %r = lshr i128 %x, %n
  %slot = getelementptr [2 x i256], ptr %p, i32 0, i32 1
  %at = getelementptr i256, ptr %slot, i32 %lane
  store i128 %r, ptr %at
  ret void
}

define ptx_kernel void @ashr128(ptr %p) {
  %x = load i128, ptr %p
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %n = zext i32 %lane to i128
  %r = ashr i128 %x, %n
  %slot = getelementptr [2 x i256], ptr %p, i32 0, i32 1
  %at = getelementptr i256, ptr %slot, i32 %lane
  store i128 %r, ptr %at
  ret void
}

define ptx_kernel void @shl256(ptr %p) {
  %x = load i256, ptr %p, align 16
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %n = zext i32 %lane to i256
  %r = shl i256 %x, %n
  %slot = getelementptr [2 x i256], ptr %p, i32 0, i32 1
  %at = getelementptr i256, ptr %slot, i32 %lane
  store i256 %r, ptr %at, align 16
  ret void
}
