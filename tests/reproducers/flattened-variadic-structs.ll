; The caller passes an int and then { char, double } as clang does, and the callee
; reads the struct whole.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: in0=i8:7,0,0,0,0,0,0,0,1,2,3,4,5,6,7,8 out1=i8:7
target triple = "nvptx64-nvidia-cuda"

%Tagged = type { i8, double }

define i8 @tag(i32 noundef %n, ...) noinline {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, i32
  %second = va_arg ptr %list, %Tagged
  %tag = extractvalue %Tagged %second, 0
  ret i8 %tag
}

define ptx_kernel void @k(ptr %in, ptr %out) "stack-protector-buffer-size"="8" {
  %tag.at = getelementptr inbounds %Tagged, ptr %in, i32 0, i32 0
  %tag = load i8, ptr %tag.at, align 8
  %value.at = getelementptr inbounds %Tagged, ptr %in, i32 0, i32 1
  %value = load double, ptr %value.at, align 8
  %r = call i8 (i32, ...) @tag(i32 noundef 0, i32 noundef 1, i8 %tag, double %value)
  store i8 %r, ptr %out
  ret void
}
