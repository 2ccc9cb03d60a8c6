; The field lies outside the aligned unit, may have been written since, or is in
; an object that LLVM knows to be too small for the vector.
; FLAGS: -S -passes=function(widen-partial-loads)
; UNCHANGED

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @unaligned(ptr %in, ptr %out) {
entry:
  %x = load i8, ptr %in, align 2
  %any = icmp ne i8 %x, 0
  br i1 %any, label %more, label %done

more:
  %p = getelementptr i8, ptr %in, i64 2
  %z = load i8, ptr %p
  store i8 %z, ptr %out
  br label %done

done:
  ret void
}

define ptx_kernel void @written(ptr %in, ptr %out) {
entry:
  %x = load i8, ptr %in, align 4
  %any = icmp ne i8 %x, 0
  br i1 %any, label %more, label %done

more:
  store i32 0, ptr %out
  %p = getelementptr i8, ptr %in, i64 2
  %z = load i8, ptr %p
  store i8 %z, ptr %out
  br label %done

done:
  ret void
}

define ptx_kernel void @synchronised(ptr %in, ptr %out) {
entry:
  %x = load i8, ptr %in, align 4
  %any = icmp ne i8 %x, 0
  br i1 %any, label %more, label %done

more:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %p = getelementptr i8, ptr %in, i64 2
  %z = load i8, ptr %p
  store i8 %z, ptr %out
  br label %done

done:
  ret void
}

@three = addrspace(1) global [3 x i8] zeroinitializer, align 4

define ptx_kernel void @small(ptr %out) {
entry:
  %in = addrspacecast ptr addrspace(1) @three to ptr
  %x = load i8, ptr %in, align 4
  %any = icmp ne i8 %x, 0
  br i1 %any, label %more, label %done

more:
  %p = getelementptr i8, ptr %in, i64 2
  %z = load i8, ptr %p
  store i8 %z, ptr %out
  br label %done

done:
  ret void
}
