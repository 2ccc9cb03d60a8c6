; With `acquire` in place of `unordered`, the pass never ends.
; FLAGS: -passes=vector-combine -S
; UNCHANGED
; CHECK: load atomic <2 x i32>
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %p, ptr %o) {
  %pair = load atomic <2 x i32>, ptr %p unordered, align 8
  %r = extractelement <2 x i32> %pair, i32 1
  store i32 %r, ptr %o
  ret void
}
