; This module passes only null to @weight, but the linker may choose its body for
; another module's global pointer. So @pick must not assume shared memory.
; FLAGS: -mcpu=sm_90 --relocatable
; LAUNCH: out0=i32:7
; CHECK-NOT: ld.shared
; CHECK: .weak .func {{.*}} weight(
; CHECK-NOT: ld.shared

target triple = "nvptx64-nvidia-cuda"

@defaults = internal addrspace(3) global i32 undef

define linkonce_odr i32 @pick(ptr %p, ptr %fallback) noinline {
  %absent = icmp eq ptr %p, null
  %from = select i1 %absent, ptr %fallback, ptr %p
  %v = load i32, ptr %from
  ret i32 %v
}

define linkonce_odr i32 @weight(ptr %optional) noinline {
  %v = call i32 @pick(ptr %optional, ptr addrspacecast (ptr addrspace(3) @defaults to ptr))
  ret i32 %v
}

define ptx_kernel void @k(ptr %out) {
  store i32 7, ptr addrspace(3) @defaults
  %v = call i32 @weight(ptr null)
  store i32 %v, ptr %out
  ret void
}
