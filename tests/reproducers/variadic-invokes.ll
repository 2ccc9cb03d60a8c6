; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: arg1=9 out0=i32:9
target triple = "nvptx64-nvidia-cuda"

declare i32 @__gxx_personality_v0(...)

define void @log_all(ptr %o, ...) noinline {
  %ap = alloca ptr
  call void @llvm.va_start.p0(ptr %ap)
  %v = va_arg ptr %ap, i32
  store i32 %v, ptr %o
  call void @llvm.va_end.p0(ptr %ap)
  ret void
}

define ptx_kernel void @k(ptr %o, i32 %n) personality ptr @__gxx_personality_v0 {
  invoke void (ptr, ...) @log_all(ptr %o, i32 %n) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
