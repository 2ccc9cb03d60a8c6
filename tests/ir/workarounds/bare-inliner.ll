; Each of LLVM's inliners must copy the fourth byte of an i24, and must copy an
; argument whose address is compared.
; FLAGS: -passes=cgscc(inline)
; FLAGS: -passes=always-inline
; FLAGS: -passes=module-inline
; FLAGS: -passes=default<O2>
; LAUNCH: in0=i8:1,2,3,4 out1=i8:4,0
target triple = "nvptx64-nvidia-cuda"

define internal i8 @last(ptr byval(i24) align 4 %union) alwaysinline {
  store volatile i8 0, ptr %union
  %p = getelementptr i8, ptr %union, i64 3
  %v = load i8, ptr %p
  ret i8 %v
}

define internal i1 @same(ptr byval(i32) align 4 %copy, ptr %original) alwaysinline memory(none) {
  %equal = icmp eq ptr %copy, %original
  ret i1 %equal
}

define ptx_kernel void @k(ptr %in, ptr %out) {
  %v = call i8 @last(ptr byval(i24) align 4 %in)
  store i8 %v, ptr %out
  %object = alloca i32
  %equal = call i1 @same(ptr byval(i32) align 4 %object, ptr %object)
  %flag = zext i1 %equal to i8
  %next = getelementptr i8, ptr %out, i64 1
  store i8 %flag, ptr %next
  ret void
}
