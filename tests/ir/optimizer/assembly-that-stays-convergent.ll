; Each of these may involve other lanes.
; FLAGS: -S -passes=function(relax-assembly)
; UNCHANGED

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i32 %x) {
  %a = call i32 asm "mov.b32 $0, $1; shfl.sync.up.b32 $0, $0, 1, 0, -1;", "=r,r"(i32 %x) convergent
  store volatile i32 %a, ptr %out
  %b = call i32 asm "activemask.b32 $0;", "=r,r"(i32 %x) convergent
  store volatile i32 %b, ptr %out
  %c = call i32 asm "", "=r,r"(i32 %x) convergent
  store volatile i32 %c, ptr %out
  %d = call i32 asm "mov.b32 $0, $1 /* ; */; bar.sync 0;", "=r,r"(i32 %x) convergent
  store volatile i32 %d, ptr %out
  ret void
}
