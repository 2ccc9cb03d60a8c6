; A copy of a constant lies 4 bytes into its slot, so the slot stands for an
; address before the constant bank, which a short pointer cannot hold.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: kernel=chosen threads=2 arg1=1 out0=i32:10,11
; LAUNCH: kernel=chosen threads=2 arg1=0 out0=i32:20,21
; LAUNCH: kernel=passed threads=2 arg1=5 out0=i32:5,10
; CHECK-NOT: __local_depot

target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@first = addrspace(4) externally_initialized constant [4 x i32] [i32 10, i32 11, i32 12, i32 13], align 4
@second = addrspace(4) externally_initialized constant [4 x i32] [i32 20, i32 21, i32 22, i32 23], align 4

define ptx_kernel void @chosen(ptr %out, i32 %which) {
entry:
  %slot = alloca [5 x i32], align 4
  %table = getelementptr inbounds i8, ptr %slot, i32 4
  call void @llvm.memcpy.p0.p4.i64(ptr align 4 %table, ptr addrspace(4) align 4 @second, i64 16, i1 false)
  %keep = icmp eq i32 %which, 0
  br i1 %keep, label %read, label %replace
replace:
  call void @llvm.memcpy.p0.p4.i64(ptr align 4 %table, ptr addrspace(4) align 4 @first, i64 16, i1 false)
  br label %read
read:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = and i32 %tid, 3
  %e = getelementptr inbounds i32, ptr %table, i32 %i
  %v = load i32, ptr %e
  %mine = getelementptr i32, ptr %out, i32 %tid
  store i32 %v, ptr %mine
  ret void
}

define internal i32 @at(ptr %p, i32 %index) noinline {
  %i = and i32 %index, 3
  %e = getelementptr inbounds i32, ptr %p, i32 %i
  %v = load i32, ptr %e
  ret i32 %v
}

define ptx_kernel void @passed(ptr %out, i32 %n) {
  %slot = alloca [5 x i32], align 4
  store i32 %n, ptr %slot
  %table = getelementptr inbounds i8, ptr %slot, i32 4
  call void @llvm.memcpy.p0.p4.i64(ptr align 4 %table, ptr addrspace(4) align 4 @first, i64 16, i1 false)
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %v = call i32 @at(ptr %slot, i32 %tid)
  %mine = getelementptr i32, ptr %out, i32 %tid
  store i32 %v, ptr %mine
  ret void
}
