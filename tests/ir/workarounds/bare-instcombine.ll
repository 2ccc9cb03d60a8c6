; Our pass loads the misaligned inner struct, which instcombine then narrows.
; FLAGS: -mcpu=sm_90 -passes=read-params-in-place,instcombine<no-verify-fixpoint>
; LAUNCH: threads=1
target triple = "nvptx64-nvidia-cuda"

%Inner = type { ptr, ptr, i32, i8 }
%Packed = type <{ i24, %Inner, ptr }>

define ptx_kernel void @k(ptr %out, %Packed %p) {
  %copy = alloca %Packed, align 16
  store i24 0, ptr %copy, align 16
  %copy.inner = getelementptr i8, ptr %copy, i64 4
  %inner = extractvalue %Packed %p, 1
  store %Inner %inner, ptr %copy.inner, align 4
  %field = getelementptr i8, ptr %copy, i64 20
  %value = atomicrmw xchg ptr %field, i32 0 monotonic, align 4
  store i32 %value, ptr %out
  ret void
}
