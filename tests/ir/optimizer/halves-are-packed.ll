; A mov joins two rounded halves. Shifted by another amount, they overlap.
; FLAGS: -mcpu=sm_90
; CHECK-LABEL: .entry pair
; CHECK-NOT: or.b32
; CHECK-LABEL: .entry overlapping
; CHECK: or.b32
; LAUNCH: kernel=pair arg1=f32:1 arg2=f32:-2 out0=i16:0x3f80,0xc000
; LAUNCH: kernel=overlapping arg1=f32:1 arg2=f32:-2 out0=i32:0xc03f80

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @pair(ptr %o, float %x, float %y) {
  %low = call i16 asm "cvt.rn.bf16.f32 $0, $1;", "=h,f"(float %x)
  %high = call i16 asm "cvt.rn.bf16.f32 $0, $1;", "=h,f"(float %y)
  %a = zext i16 %low to i32
  %b = zext i16 %high to i32
  %moved = shl i32 %b, 16
  %word = or i32 %moved, %a
  store i32 %word, ptr %o
  ret void
}

define ptx_kernel void @overlapping(ptr %o, float %x, float %y) {
  %low = call i16 asm "cvt.rn.bf16.f32 $0, $1;", "=h,f"(float %x)
  %high = call i16 asm "cvt.rn.bf16.f32 $0, $1;", "=h,f"(float %y)
  %a = zext i16 %low to i32
  %b = zext i16 %high to i32
  %moved = shl i32 %b, 8
  %word = or i32 %moved, %a
  store i32 %word, ptr %o
  ret void
}
