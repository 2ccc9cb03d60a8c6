; The executor does not model ptxas, so the test looks for what it miscompiles.
; ptxas goes wrong only in a callee that is short of registers, as in
; inputs/regressions/uniform-frame-address.ll. One that is called by name needs
; nothing.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O0
; CHECK-LABEL: indirect(
; CHECK: __local_depot0; {{.*}} %lanemask_eq
; CHECK-LABEL: by_name(
; CHECK-NOT: lanemask_eq
; LAUNCH: threads=2 arg1=3 out0=i32:40
target triple = "nvptx64-nvidia-cuda"

@callee = addrspace(1) externally_initialized global ptr @indirect

define i32 @indirect(<8 x i32> %values) {
entry:
  %frame = alloca [8 x i32], align 16
  store volatile <8 x i32> %values, ptr %frame, align 16
  %end = getelementptr i32, ptr %frame, i32 8
  br label %loop

loop:
  %p = phi ptr [ %frame, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %v = load volatile i32, ptr %p
  %new = add i32 %sum, %v
  %next = getelementptr i32, ptr %p, i32 1
  %again = icmp ne ptr %next, %end
  br i1 %again, label %loop, label %done

done:
  ret i32 %new
}

define i32 @by_name(i32 %x) noinline {
  %frame = alloca i32
  store volatile i32 %x, ptr %frame
  %v = load volatile i32, ptr %frame
  ret i32 %v
}

define ptx_kernel void @k(ptr %o, i32 %x) {
  %first = call i32 @by_name(i32 %x)
  %values = insertelement <8 x i32> <i32 0, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 10>, i32 %first, i32 0
  %f = load ptr, ptr addrspace(1) @callee
  %sum = call i32 %f(<8 x i32> %values)
  store i32 %sum, ptr %o
  ret void
}
