; A volatile or misaligned access keeps its own instructions.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK: ld.global.cs.b8
; CHECK: st.global.cs.b8
; CHECK: ld.global.cs.b16
; CHECK: st.global.cs.b16
; CHECK: ld.global.cs.b32
; CHECK: st.global.cs.b32
; CHECK: ld.global.cs.v2.b32
; CHECK: st.global.cs.v2.b32
; CHECK: ld.global.cs.v4.b32
; CHECK: st.global.cs.v4.b32
; CHECK-NOT: .cs
; LAUNCH: threads=1

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out) {
  %from0 = getelementptr i8, ptr %in, i64 0
  %to0 = getelementptr i8, ptr %out, i64 0
  %v0 = load i8, ptr %from0, align 1, !nontemporal !0
  store i8 %v0, ptr %to0, align 1, !nontemporal !0
  %from1 = getelementptr i8, ptr %in, i64 16
  %to1 = getelementptr i8, ptr %out, i64 16
  %v1 = load half, ptr %from1, align 2, !nontemporal !0
  store half %v1, ptr %to1, align 2, !nontemporal !0
  %from2 = getelementptr i8, ptr %in, i64 32
  %to2 = getelementptr i8, ptr %out, i64 32
  %v2 = load float, ptr %from2, align 4, !nontemporal !0
  store float %v2, ptr %to2, align 4, !nontemporal !0
  %from3 = getelementptr i8, ptr %in, i64 48
  %to3 = getelementptr i8, ptr %out, i64 48
  %v3 = load i64, ptr %from3, align 8, !nontemporal !0
  store i64 %v3, ptr %to3, align 8, !nontemporal !0
  %from4 = getelementptr i8, ptr %in, i64 64
  %to4 = getelementptr i8, ptr %out, i64 64
  %v4 = load <8 x i16>, ptr %from4, align 16, !nontemporal !0
  store <8 x i16> %v4, ptr %to4, align 16, !nontemporal !0
  %from5 = getelementptr i8, ptr %in, i64 80
  %to5 = getelementptr i8, ptr %out, i64 80
  %v5 = load volatile i32, ptr %from5, align 4, !nontemporal !0
  store volatile i32 %v5, ptr %to5, align 4, !nontemporal !0
  %from6 = getelementptr i8, ptr %in, i64 98
  %to6 = getelementptr i8, ptr %out, i64 98
  %v6 = load i32, ptr %from6, align 2, !nontemporal !0
  store i32 %v6, ptr %to6, align 2, !nontemporal !0
  ret void
}

!0 = !{i32 1}
