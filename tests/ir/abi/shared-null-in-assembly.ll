; The name would stand for the padding in front of the variable.
; FLAGS: -O0
; ERROR: assembly mentions 'tile'
target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global [4 x i32] undef

define ptx_kernel void @k(ptr %out, ptr addrspace(3) %p) {
  store i32 7, ptr addrspace(3) @tile
  %v = call i32 asm sideeffect "ld.shared.b32 $0, [tile];", "=r,~{memory}"()
  %null = icmp eq ptr addrspace(3) %p, null
  %r = select i1 %null, i32 0, i32 %v
  store i32 %r, ptr %out
  ret void
}
