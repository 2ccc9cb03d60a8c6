; FLAGS: -O0
; FLAGS: -O3
; FLAGS: -O3 --relocatable
; FLAGS: -passes=clear-shared-variables -S
; LAUNCH: threads=5 blocks=2 out0=i32:5,0
; LAUNCH: threads=64 out0=i32:64,0
target triple = "nvptx64-nvidia-cuda"

@count = internal addrspace(3) global [37 x i32] zeroinitializer

@odd = internal addrspace(3) global { i8, i8, i8 } { i8 0, i8 undef, i8 0 }

define internal i32 @bump() noinline {
  %last = getelementptr i32, ptr addrspace(3) @count, i32 36
  %old = atomicrmw add ptr addrspace(3) %last, i32 1 monotonic
  ret i32 %old
}

define ptx_kernel void @k(ptr %out) {
  call i32 @bump()
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %last = getelementptr i32, ptr addrspace(3) @count, i32 36
  %total = load i32, ptr addrspace(3) %last
  store i32 %total, ptr %out
  %third = getelementptr i8, ptr addrspace(3) @odd, i32 2
  %byte = load volatile i8, ptr addrspace(3) %third
  %wide = zext i8 %byte to i32
  %next = getelementptr i32, ptr %out, i32 1
  store i32 %wide, ptr %next
  ret void
}
