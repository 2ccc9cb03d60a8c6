; Where registers are short, only %x is carried through the loop.
; FLAGS: -mcpu=sm_90
; CHECK-LABEL: .entry crowded
; CHECK: xor.b32 {{.*}}, 77;
; CHECK: bra
; CHECK: xor.b32 {{.*}}, 77;
; CHECK-LABEL: .entry roomy
; CHECK: bra
; CHECK-NOT: xor.b32 {{.*}}, 77;
; LAUNCH: kernel=crowded arg2=1 in0=i32:1
; LAUNCH: kernel=crowded arg2=1 in0=i32:2
; LAUNCH: kernel=crowded arg2=3 in0=i32:5

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @crowded(ptr %in, ptr %out, i32 %n) {
entry:
  %x = load volatile i32, ptr %out
  %y = xor i32 %x, 77
  store volatile i32 %y, ptr %out
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <32 x i32> [ zeroinitializer, %entry ], [ %new, %loop ]
  %p = getelementptr <32 x i32>, ptr %in, i32 %i
  %v = load <32 x i32>, ptr %p, align 16
  %new = add <32 x i32> %sum, %v
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  %total = call i32 @llvm.vector.reduce.add(<32 x i32> %new)
  %odd = trunc i32 %total to i1
  br i1 %odd, label %plain, label %flipped

plain:
  store i32 %x, ptr %in
  ret void

flipped:
  store volatile i32 %y, ptr %out
  ret void
}

define ptx_kernel void @roomy(ptr %in, ptr %out, i32 %n) {
entry:
  %x = load volatile i32, ptr %out
  %y = xor i32 %x, 77
  store volatile i32 %y, ptr %out
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <2 x i32> [ zeroinitializer, %entry ], [ %new, %loop ]
  %p = getelementptr <2 x i32>, ptr %in, i32 %i
  %v = load <2 x i32>, ptr %p, align 16
  %new = add <2 x i32> %sum, %v
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  %total = call i32 @llvm.vector.reduce.add(<2 x i32> %new)
  %odd = trunc i32 %total to i1
  br i1 %odd, label %plain, label %flipped

plain:
  store i32 %x, ptr %in
  ret void

flipped:
  store volatile i32 %y, ptr %out
  ret void
}
