; Only the back end finds the size to be constant. The second turn must still
; read what the first one wrote.
; FLAGS: -mcpu=sm_90
; LAUNCH: arg1=2 out0=i32:7
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i32 %turns) {
entry:
  %size = add i32 0, 1
  br label %push

push:
  %turn = phi i32 [ 0, %entry ], [ %later, %push ]
  %previous = phi ptr [ %out, %entry ], [ %node, %push ]
  %node = alloca i32, i32 %size
  %mark = add i32 %turn, 7
  store i32 %mark, ptr %node
  %held = load i32, ptr %previous
  %later = add i32 %turn, 1
  %again = icmp ult i32 %later, %turns
  br i1 %again, label %push, label %exit

exit:
  store i32 %held, ptr %out
  ret void
}
