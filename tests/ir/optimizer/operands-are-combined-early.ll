; Where registers are short, one value is carried through the loop, and not two.
; FLAGS: -mcpu=sm_90
; CHECK-LABEL: .entry crowded
; CHECK: xor.b32
; CHECK: bra
; CHECK-LABEL: .entry roomy
; CHECK: bra
; CHECK: xor.b32
; LAUNCH: kernel=crowded arg2=1 in0=i32:1
; LAUNCH: kernel=crowded arg2=1 in0=i32:2
; LAUNCH: kernel=crowded arg2=3 in0=i32:5

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @crowded(ptr %in, ptr %out, i32 %n) {
entry:
  %x = load volatile i32, ptr %out
  %y = load volatile i32, ptr %in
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
  %both = xor i32 %x, %y
  store volatile i32 %both, ptr %out
  store i1 %odd, ptr %in
  ret void
}

define ptx_kernel void @roomy(ptr %in, ptr %out, i32 %n) {
entry:
  %x = load volatile i32, ptr %out
  %y = load volatile i32, ptr %in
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
  %both = xor i32 %x, %y
  store volatile i32 %both, ptr %out
  store i1 %odd, ptr %in
  ret void
}
