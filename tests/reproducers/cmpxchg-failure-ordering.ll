; When the exchange fails, @data must be read again.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK: atom.
; CHECK: ld.global.b32 {{.*}}data
target triple = "nvptx64-nvidia-cuda"
@data = addrspace(1) global i32 0
@flag = addrspace(1) global i32 0

define ptx_kernel void @k(ptr %o) {
  %early = load i32, ptr addrspace(1) @data
  %pair = cmpxchg ptr addrspace(1) @flag, i32 0, i32 0 monotonic acquire
  %same = extractvalue { i32, i1 } %pair, 1
  %late = load i32, ptr addrspace(1) @data
  %r = select i1 %same, i32 %early, i32 %late
  store i32 %r, ptr %o
  ret void
}
