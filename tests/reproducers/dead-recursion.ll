; ptxas must assemble this, as it must every test's PTX.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O0
; LAUNCH: in0=i32:7 out0=i32:7
target triple = "nvptx64-nvidia-cuda"
define internal void @count_down(i32 %n, ptr %p) noinline {
entry:
  %ends = icmp eq i32 %n, 0
  br i1 %ends, label %done, label %deeper

deeper:
  %less = add i32 %n, -1
  call void @count_down(i32 %less, ptr %p)
  store volatile i32 %n, ptr %p
  br label %done

done:
  ret void
}

define internal i32 @unless_zero(i32 %n, ptr %p) noinline {
entry:
  %skips = icmp eq i32 %n, 0
  br i1 %skips, label %done, label %start

start:
  call void @count_down(i32 %n, ptr %p)
  br label %done

done:
  %v = load volatile i32, ptr %p
  ret i32 %v
}

define ptx_kernel void @k(ptr %p) {
  %v = call i32 @unless_zero(i32 0, ptr %p)
  store i32 %v, ptr %p
  ret void
}
