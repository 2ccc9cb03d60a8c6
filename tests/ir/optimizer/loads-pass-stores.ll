; All four loads of a group start before its first store, in place too.
; FLAGS: -mcpu=sm_90 -O3
; CHECK-LABEL: .entry apart
; CHECK-NOT: st.global
; CHECK-COUNT-4: ld.global
; CHECK-NOT: ld.global
; CHECK-COUNT-4: st.global
; CHECK-LABEL: .entry in_place
; CHECK-NOT: st.global
; CHECK: ld.global
; CHECK-NOT: st.global
; CHECK: ld.global
; CHECK: st.global
; LAUNCH: kernel=apart threads=3 arg2=47
; LAUNCH: kernel=in_place threads=3 arg1=47

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @apart(ptr %in, ptr %out, i32 %n) {
entry:
  %first = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  br label %loop

loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %in, i32 %i
  %v = load i32, ptr %p
  %new = mul i32 %v, 3
  %q = getelementptr i32, ptr %out, i32 %i
  store i32 %new, ptr %q
  %next = add i32 %i, %size
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}

define ptx_kernel void @in_place(ptr %data, i32 %n) {
entry:
  %first = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  br label %loop

loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %data, i32 %i
  %v = load i32, ptr %p
  %new = mul i32 %v, 3
  store i32 %new, ptr %p
  %next = add i32 %i, %size
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}
