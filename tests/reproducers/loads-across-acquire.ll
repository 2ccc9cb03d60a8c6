; The message must be read after the flag.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; CHECK: ld.acquire
; CHECK: ld.global.b32 {{.*}}+4]
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %p, ptr %flag, ptr %o) {
  %fallback = load i32, ptr %p, align 8
  %seen = load atomic i32, ptr %flag acquire, align 4
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %message = load i32, ptr %next, align 4
  %ready = icmp ne i32 %seen, 0
  %r = select i1 %ready, i32 %message, i32 %fallback
  store i32 %r, ptr %o
  ret void
}
