; The callee reads a struct of alignment 32 after an int, as clang's va_arg does.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O3
; LAUNCH: out0=i64:3
target triple = "nvptx64-nvidia-cuda"

%Wide = type { i64, i64, [16 x i8] }

define i64 @second(i32 %n, ...) noinline {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %first = load ptr, ptr %list
  %past = getelementptr i8, ptr %first, i64 35
  %wide = call ptr @llvm.ptrmask.p0.i64(ptr %past, i64 -32)
  %field = getelementptr i8, ptr %wide, i64 8
  %v = load i64, ptr %field
  ret i64 %v
}

define ptx_kernel void @k(ptr %out) {
  %wide = alloca %Wide, align 32
  store %Wide { i64 2, i64 3, [16 x i8] zeroinitializer }, ptr %wide
  %v = call i64 (i32, ...) @second(i32 0, i32 1, ptr byval(%Wide) align 32 %wide)
  store i64 %v, ptr %out
  ret void
}
