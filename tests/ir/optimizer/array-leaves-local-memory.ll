; Both loops are beyond LLVM's budget for full unrolling.
; FLAGS: -mcpu=sm_90 -O3
; CHECK-NOT: .local
; LAUNCH: arg2=5

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out, i32 %n) {
entry:
  %array = alloca [100 x i32]
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %p = getelementptr i32, ptr %in, i32 %i
  %v = load i32, ptr %p
  %scaled = mul i32 %sum, %n
  %new = xor i32 %scaled, %v
  %slot = getelementptr i32, ptr %array, i32 %i
  store i32 %new, ptr %slot
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %copy

copy:
  %j = phi i32 [ 0, %loop ], [ %later, %copy ]
  %mirror = sub i32 99, %j
  %from = getelementptr i32, ptr %array, i32 %mirror
  %held = load i32, ptr %from
  %to = getelementptr i32, ptr %out, i32 %j
  store i32 %held, ptr %to
  %later = add i32 %j, 1
  %more = icmp ult i32 %later, 100
  br i1 %more, label %copy, label %done

done:
  ret void
}
