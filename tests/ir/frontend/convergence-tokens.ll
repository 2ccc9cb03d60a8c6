; A call that gets the mark may stand beside calls that have tokens.
; FLAGS: -O0
; FLAGS: -O3
; FLAGS: -passes=infer-convergence -S
; LAUNCH: threads=2 arg1=3 out0=i32:3
target triple = "nvptx64-nvidia-cuda"

define internal void @meet() noinline {
  call void asm sideeffect "bar.sync 0;", ""()
  ret void
}

define ptx_kernel void @k(ptr %out, i32 %n) convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %inner = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) [ "convergencectrl"(token %inner) ]
  call void @meet()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i32 %next, ptr %out
  ret void
}
