; A difference of whole words cannot be narrowed, and needs no guard.
; FLAGS: -passes=keep-differences-wide -S
; UNCHANGED

target triple = "nvptx64-nvidia-cuda"

define i32 @f(i32 %a, i32 %b) {
  %d = sub nsw i32 %a, %b
  %v = call i32 @llvm.abs.i32(i32 %d, i1 true)
  ret i32 %v
}
