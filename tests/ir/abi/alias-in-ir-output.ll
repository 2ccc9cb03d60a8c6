; FLAGS: -O0 -S
; FLAGS: -O3 -S
; CHECK-DAG: @whole = alias
; CHECK-DAG: @third = alias
; CHECK-DAG: @uno = weak alias
; CHECK: store volatile ptr @uno
target triple = "nvptx64-nvidia-cuda"

@table = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@whole = alias [4 x i32], ptr addrspace(1) @table
@third = alias i32, getelementptr (i32, ptr addrspace(1) @whole, i32 2)
@uno = weak alias i32 (), ptr @one

define weak i32 @one() {
  ret i32 1
}

define ptx_kernel void @k(ptr %out, ptr %scratch) {
  store volatile ptr @uno, ptr %scratch
  %alias = load volatile ptr, ptr %scratch
  %same = icmp eq ptr %alias, @one
  %v = zext i1 %same to i32
  store i32 %v, ptr %out
  ret void
}
