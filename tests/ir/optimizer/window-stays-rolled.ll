; Unrolled, the fixed window would be hoisted into 80 registers. The moving one
; cannot be hoisted, and is unrolled.
; FLAGS: -mcpu=sm_90 -O3
; CHECK-LABEL: .entry fixed
; CHECK: ld.global.v4
; CHECK-NOT: ld.global.v4
; CHECK-LABEL: .entry moving
; CHECK-COUNT-20: ld.global.v4
; LAUNCH: kernel=fixed arg2=3

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @fixed(ptr %in, ptr %out, i32 %n) {
entry:
  br label %search

search:
  %s = phi i32 [ 0, %entry ], [ %later, %found ]
  %best = phi <4 x i32> [ zeroinitializer, %entry ], [ %new, %found ]
  br label %window

window:
  %i = phi i32 [ 0, %search ], [ %next, %window ]
  %sum = phi <4 x i32> [ %best, %search ], [ %new, %window ]
  %at = add i32 %i, 1
  %p = getelementptr <4 x i32>, ptr %in, i32 %at
  %v = load <4 x i32>, ptr %p
  %scaled = mul <4 x i32> %sum, %v
  %new = xor <4 x i32> %scaled, %v
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 20
  br i1 %again, label %window, label %found

found:
  %later = add i32 %s, 1
  %more = icmp slt i32 %later, %n
  br i1 %more, label %search, label %done, !llvm.loop !0

done:
  store <4 x i32> %new, ptr %out
  ret void
}

define ptx_kernel void @moving(ptr %in, ptr %out, i32 %n) {
entry:
  br label %search

search:
  %s = phi i32 [ 0, %entry ], [ %later, %found ]
  %best = phi <4 x i32> [ zeroinitializer, %entry ], [ %new, %found ]
  br label %window

window:
  %i = phi i32 [ 0, %search ], [ %next, %window ]
  %sum = phi <4 x i32> [ %best, %search ], [ %new, %window ]
  %at = add i32 %i, %s
  %p = getelementptr <4 x i32>, ptr %in, i32 %at
  %v = load <4 x i32>, ptr %p
  %scaled = mul <4 x i32> %sum, %v
  %new = xor <4 x i32> %scaled, %v
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 20
  br i1 %again, label %window, label %found

found:
  %later = add i32 %s, 1
  %more = icmp slt i32 %later, %n
  br i1 %more, label %search, label %done, !llvm.loop !0

done:
  store <4 x i32> %new, ptr %out
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
