; No index wraps, but their difference does, and the function has that too.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: kernel=difference arg2=-2000000000 arg3=2000000000 out0=i64:16000000000
; LAUNCH: kernel=twice arg2=0 arg3=1500000000 out0=i64:12000000000
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @difference(ptr %out, ptr addrspace(1) %p, i32 %a, i32 %b) {
  %step = sub i32 %b, %a
  %product = mul i32 %step, %b
  %aside = getelementptr i64, ptr %out, i64 1
  store i32 %product, ptr %aside
  %i = sext i32 %a to i64
  %first = getelementptr i32, ptr addrspace(1) %p, i64 %i
  %j = sext i32 %b to i64
  %second = getelementptr i32, ptr addrspace(1) %p, i64 %j
  call void @distance(ptr %out, ptr addrspace(1) %first, ptr addrspace(1) %second)
  ret void
}

define ptx_kernel void @twice(ptr %out, ptr addrspace(1) %p, i32 %x, i32 %s) {
  %step = shl i32 %s, 1
  %product = mul i32 %step, %x
  %aside = getelementptr i64, ptr %out, i64 1
  store i32 %product, ptr %aside
  %a = sub nsw i32 %x, %s
  %i = sext i32 %a to i64
  %first = getelementptr i32, ptr addrspace(1) %p, i64 %i
  %b = add nsw i32 %x, %s
  %j = sext i32 %b to i64
  %second = getelementptr i32, ptr addrspace(1) %p, i64 %j
  call void @distance(ptr %out, ptr addrspace(1) %first, ptr addrspace(1) %second)
  ret void
}

define void @distance(ptr %out, ptr addrspace(1) noundef %first, ptr addrspace(1) noundef %second) noinline {
  %low = ptrtoint ptr addrspace(1) %first to i64
  %high = ptrtoint ptr addrspace(1) %second to i64
  %bytes = sub i64 %high, %low
  store i64 %bytes, ptr %out
  ret void
}
