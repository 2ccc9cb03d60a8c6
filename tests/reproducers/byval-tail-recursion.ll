; FLAGS: -passes=function(weaken-byval-attributes,tailcallelim) -S
; Nothing reads the parameter, so only the IR shows the forbidden write.
; CHECK: define i32 @count(ptr byval
; CHECK: @llvm.memcpy{{.*}}%unused
target triple = "nvptx64-nvidia-cuda"

define i32 @count(ptr readnone byval([9 x i32]) %unused, ptr %next, i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %again
again:
  %less = sub i32 %n, 1
  %r = call i32 @count(ptr byval([9 x i32]) %next, ptr %next, i32 %less)
  ret i32 %r
end:
  ret i32 0
}
