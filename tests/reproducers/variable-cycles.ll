; FLAGS: -O0
; CHECK: .extern .global .align 8 .u64 ring;
; CHECK: .visible .global .align 8 .u64 ring = ring;

target triple = "nvptx64-nvidia-cuda"

@ring = addrspace(1) global ptr addrspace(1) @ring
