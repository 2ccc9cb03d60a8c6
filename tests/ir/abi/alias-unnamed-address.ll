; FLAGS: -O0 --relocatable
; FLAGS: -O3 --relocatable
; CHECK-DAG: .weak .func {{.*}} uno(
; CHECK-DAG: .visible .global {{.*}} copy = 7
; LAUNCH: out0=i32:8
target triple = "nvptx64-nvidia-cuda"

@seven = addrspace(1) constant i32 7
@copy = unnamed_addr alias i32, ptr addrspace(1) @seven
@uno = weak unnamed_addr alias i32 (), ptr @one

define weak i32 @one() {
  ret i32 1
}

define ptx_kernel void @k(ptr %out) {
  %a = call i32 @uno()
  %b = load i32, ptr addrspace(1) @copy
  %sum = add i32 %a, %b
  store i32 %sum, ptr %out
  ret void
}
