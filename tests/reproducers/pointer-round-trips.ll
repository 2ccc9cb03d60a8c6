; The pointer is global in the first turn of the loop and local in the second.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg1=2 arg2=1 out0=i32:0,1
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i32 %turns, i32 %index) {
entry:
  %local = alloca [4 x i32]
  store [4 x i32] [i32 7, i32 7, i32 7, i32 7], ptr %local
  %slot = getelementptr i32, ptr %local, i32 %index
  %global = addrspacecast ptr %out to ptr addrspace(1)
  %first = addrspacecast ptr addrspace(1) %global to ptr
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %latch ]
  %turn = phi i32 [ 0, %entry ], [ %later, %latch ]
  %skips = icmp ugt i32 %turn, 5
  br i1 %skips, label %latch, label %body
body:
  %bits = ptrtoint ptr %p to i64
  %q = inttoptr i64 %bits to ptr
  store i32 %turn, ptr %q
  br label %latch
latch:
  %next = phi ptr [ %p, %loop ], [ %slot, %body ]
  %later = add i32 %turn, 1
  %again = icmp ult i32 %later, %turns
  br i1 %again, label %loop, label %exit
exit:
  %kept = load i32, ptr %slot
  %second = getelementptr i32, ptr %out, i32 1
  store i32 %kept, ptr %second
  ret void
}
