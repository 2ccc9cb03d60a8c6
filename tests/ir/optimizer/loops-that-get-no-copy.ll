; A barrier, a call, a pragma and a handful of turns each rule out a fast copy,
; and so do loads that would gain nothing.
; FLAGS: -S -passes=function(make-fast-loops)
; UNCHANGED

target triple = "nvptx64-nvidia-cuda"

declare void @unknown()

define ptx_kernel void @barrier(ptr %in, ptr %out, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %p = getelementptr i32, ptr %in, i32 %i
  %v = load i32, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %scaled = mul i32 %sum, 3
  %new = add i32 %scaled, %v
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  store i32 %new, ptr %out
  ret void
}

define ptx_kernel void @call(ptr %in, ptr %out, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %p = getelementptr i32, ptr %in, i32 %i
  %v = load i32, ptr %p
  call void @unknown()
  %scaled = mul i32 %sum, 3
  %new = add i32 %scaled, %v
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  store i32 %new, ptr %out
  ret void
}

define ptx_kernel void @pragma(ptr %in, ptr %out, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %p = getelementptr i32, ptr %in, i32 %i
  %v = load i32, ptr %p
  %scaled = mul i32 %sum, 3
  %new = add i32 %scaled, %v
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done, !llvm.loop !0

done:
  store i32 %new, ptr %out
  ret void
}

define ptx_kernel void @short(ptr %in, ptr %out, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %p = getelementptr i32, ptr %in, i32 %i
  %v = load i32, ptr %p
  %scaled = mul i32 %sum, 3
  %new = add i32 %scaled, %v
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 6
  br i1 %again, label %loop, label %done

done:
  store i32 %new, ptr %out
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}

; Each lane reads a cache line of its own.
define ptx_kernel void @column(ptr %in, ptr %out, i32 %n, i32 %width) {
entry:
  %first = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  br label %loop

loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %at = mul nsw i32 %i, %width
  %p = getelementptr i32, ptr %in, i32 %at
  %v = load i32, ptr %p
  %new = add i32 %sum, %v
  %next = add nsw i32 %i, %size
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  %result = phi i32 [ %new, %loop ]
  store i32 %result, ptr %out
  ret void
}

; Each load would still wait for the store before it.
define ptx_kernel void @shared_update(ptr addrspace(3) %tile, i32 %n, i32 %stride) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr addrspace(3) %tile, i32 %i
  %v = load i32, ptr addrspace(3) %p
  %new = mul i32 %v, 3
  store i32 %new, ptr addrspace(3) %p
  %next = add nsw i32 %i, %stride
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}
