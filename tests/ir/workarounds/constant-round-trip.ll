; The pointer is global in the first turn, and then a shared variable's address
; that went through an integer.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg1=3 in0=i32:9,9 out0=i32:0,2
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [2 x i32] undef

define ptx_kernel void @k(ptr %out, i32 %turns) {
entry:
  %global = addrspacecast ptr %out to ptr addrspace(1)
  %first = addrspacecast ptr addrspace(1) %global to ptr
  br label %loop

loop:
  %p = phi ptr [ %first, %entry ], [ getelementptr (i8, ptr inttoptr (i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64) to ptr), i64 4), %loop ]
  %turn = phi i32 [ 0, %entry ], [ %later, %loop ]
  store i32 %turn, ptr %p
  %later = add i32 %turn, 1
  %again = icmp ult i32 %later, %turns
  br i1 %again, label %loop, label %exit

exit:
  %kept = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i64 4)
  %second = getelementptr i32, ptr %out, i32 1
  store i32 %kept, ptr %second
  ret void
}
