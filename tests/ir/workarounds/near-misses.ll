; None of these needs a work-around, so each keeps its fastest form.
; FLAGS: -mcpu=sm_90
target triple = "nvptx64-nvidia-cuda"

@s = internal addrspace(3) global [64 x i32] undef

; CHECK-LABEL: .entry index_cannot_wrap
; CHECK: ld.global.b32 {{.*}}+400]
define ptx_kernel void @index_cannot_wrap(ptr %table, ptr %out, i32 %x) {
  %sum = add nsw i32 %x, 100
  %i = sext i32 %sum to i64
  %p = getelementptr inbounds i32, ptr %table, i64 %i
  %v = load i32, ptr %p
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: .entry narrow_guard
; CHECK-NOT: setp
define ptx_kernel void @narrow_guard(ptr %out, i32 %x, i32 %n) {
  %fits = icmp ult i32 %n, 32
  %moved = lshr i32 %x, %n
  %r = select i1 %fits, i32 %moved, i32 0
  store i32 %r, ptr %out
  ret void
}

; CHECK-LABEL: .entry sign_for_arithmetic
; CHECK: abs.f32
; CHECK: neg.f32
define ptx_kernel void @sign_for_arithmetic(ptr %out, float %x) {
  %size = call float @llvm.fabs.f32(float %x)
  %root = call float @llvm.sqrt.f32(float %size)
  %minus = fneg float %root
  store float %minus, ptr %out
  ret void
}

; CHECK-LABEL: .entry lower_bit
; CHECK: mul.wide.s32
define ptx_kernel void @lower_bit(ptr %out, i32 %x) {
  %moved = shl nsw i32 %x, 30
  %wide = sext i32 %moved to i64
  store i64 %wide, ptr %out
  ret void
}

; CHECK-LABEL: .entry null_never_seen
; CHECK: ld.volatile.shared
define ptx_kernel void @null_never_seen(ptr %out, i1 %found) {
  %p = select i1 %found, ptr addrspacecast (ptr addrspace(3) @s to ptr), ptr null
  %v = load volatile i32, ptr %p
  store i32 %v, ptr %out
  ret void
}

; CHECK-LABEL: .entry one_max
; CHECK: neg.s32
define ptx_kernel void @one_max(ptr %out, i32 %x, i32 %y) {
  %minus = sub i32 0, %x
  %r = call i32 @llvm.smax.i32(i32 %y, i32 %minus)
  store i32 %r, ptr %out
  ret void
}

; CHECK-LABEL: .entry scratch_in_loop
; CHECK-NOT: alloca
define ptx_kernel void @scratch_in_loop(ptr %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %scratch = alloca [8 x i32]
  %at = getelementptr i32, ptr %scratch, i32 %i
  store volatile i32 %i, ptr %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
