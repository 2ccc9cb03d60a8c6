; A relaxed access orders no other, so the attribute is right.
; FLAGS: -passes=restate-misfolded-operations -S
; UNCHANGED
target triple = "nvptx64-nvidia-cuda"

define void @count(ptr %p) memory(argmem: readwrite) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret void
}
