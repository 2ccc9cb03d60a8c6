; FLAGS: -O0
; FLAGS: -O3
; Dynamic shared memory starts after the variables, so there must be one.
; LAUNCH: in0=i32:5 out0=i32:0
; CHECK: .shared .align 1 .u8 shared$first;
; CHECK: ld.volatile.shared.b8 {{.*}} [shared$first]
target triple = "nvptx64-nvidia-cuda"

@dynamic = external addrspace(3) global [0 x i32]

define i32 @is_null(ptr addrspace(3) %p) noinline {
  %null = icmp eq ptr addrspace(3) %p, null
  %v = zext i1 %null to i32
  ret i32 %v
}

define ptx_kernel void @k(ptr %out) {
  %v = call i32 @is_null(ptr addrspace(3) @dynamic)
  store i32 %v, ptr %out
  ret void
}
