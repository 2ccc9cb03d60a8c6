; FLAGS: -O0
; LAUNCH: arg1=7 out0=i8:7
target triple = "nvptx64-nvidia-cuda"

define i8 @second(i32 %unused, ...) noinline {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %skipped = va_arg ptr %list, i8
  %v = va_arg ptr %list, i8
  call void @llvm.va_end(ptr %list)
  ret i8 %v
}

define ptx_kernel void @k(ptr %out, i32 %x) {
  %byte = trunc i32 %x to i8
  %v = call i8 (i32, ...) @second(i32 0, i8 1, i8 %byte, i8 3)
  store i8 %v, ptr %out
  ret void
}
