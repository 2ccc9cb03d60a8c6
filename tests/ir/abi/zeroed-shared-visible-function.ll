; FLAGS: -O0 --relocatable
; FLAGS: -O3 -S
; ERROR: another module's kernel could reach it through 'bump'
target triple = "nvptx64-nvidia-cuda"

@count = internal addrspace(3) global [37 x i32] zeroinitializer

define i32 @bump() noinline {
  %last = getelementptr i32, ptr addrspace(3) @count, i32 36
  %old = atomicrmw add ptr addrspace(3) %last, i32 1 monotonic
  ret i32 %old
}
