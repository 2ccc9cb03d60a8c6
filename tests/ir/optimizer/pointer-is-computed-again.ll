; The loop that is short of registers carries a loaded index, not its pointer.
; FLAGS: -mcpu=sm_90
; CHECK-LABEL: .entry crowded
; CHECK: bra
; CHECK: mul.{{.*}}, 20;
; CHECK-LABEL: .entry roomy
; CHECK: bra
; CHECK-NOT: mul.{{.*}}, 20;
; LAUNCH: kernel=crowded arg2=4

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @crowded(ptr %in, ptr %out, i32 %n) {
entry:
  %loaded = load i32, ptr %in
  %row = and i32 %loaded, 7
  %index = zext i32 %row to i64
  %first = getelementptr [5 x i32], ptr %out, i64 %index
  br label %outer

outer:
  %round = phi i32 [ 0, %entry ], [ %later, %done ]
  br label %loop

loop:
  %i = phi i32 [ 0, %outer ], [ %next, %loop ]
  %sum = phi <32 x i32> [ zeroinitializer, %outer ], [ %new, %loop ]
  %p = getelementptr <32 x i32>, ptr %in, i32 %i
  %v = load <32 x i32>, ptr %p, align 16
  %new = add <32 x i32> %sum, %v
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  %total = call i32 @llvm.vector.reduce.xor(<32 x i32> %new)
  store i32 %total, ptr %first
  %later = add i32 %round, 1
  %more = icmp slt i32 %later, %n
  br i1 %more, label %outer, label %end

end:
  ret void
}

define ptx_kernel void @roomy(ptr %in, ptr %out, i32 %n) {
entry:
  %loaded = load i32, ptr %in
  %row = and i32 %loaded, 7
  %index = zext i32 %row to i64
  %first = getelementptr [5 x i32], ptr %out, i64 %index
  br label %outer

outer:
  %round = phi i32 [ 0, %entry ], [ %later, %done ]
  br label %loop

loop:
  %i = phi i32 [ 0, %outer ], [ %next, %loop ]
  %sum = phi <2 x i32> [ zeroinitializer, %outer ], [ %new, %loop ]
  %p = getelementptr <2 x i32>, ptr %in, i32 %i
  %v = load <2 x i32>, ptr %p, align 16
  %new = add <2 x i32> %sum, %v
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  %total = call i32 @llvm.vector.reduce.xor(<2 x i32> %new)
  store i32 %total, ptr %first
  %later = add i32 %round, 1
  %more = icmp slt i32 %later, %n
  br i1 %more, label %outer, label %end

end:
  ret void
}
