; The executor does not model ptxas, so the test looks for what it miscompiles.
; FLAGS: -mcpu=sm_90
; FLAGS: -mcpu=sm_90 -O0
; FLAGS: -mcpu=sm_90 -O3
; CHECK-NOT: mov.b64 {{.*}}nest_param_0;
; LAUNCH: arg1=0 in0=i32:10,20,30,40 out0=i32:10
; LAUNCH: arg1=2 in0=i32:10,20,30,40 out0=i32:63
target triple = "nvptx64-nvidia-cuda"
define i32 @nest(ptr byval([4 x i32]) align 16 %table, i32 %depth) noinline {
entry:
  %count = add i32 %depth, 1
  %grown = alloca i32, i32 %count
  %last = getelementptr i32, ptr %grown, i32 %depth
  store volatile i32 %depth, ptr %last
  %place = getelementptr i32, ptr %table, i32 %depth
  %own = load i32, ptr %place
  %ends = icmp eq i32 %depth, 0
  br i1 %ends, label %done, label %deeper

deeper:
  %less = sub i32 %depth, 1
  %inner = call i32 @nest(ptr byval([4 x i32]) align 16 %table, i32 %less)
  br label %done

done:
  %below = phi i32 [ 0, %entry ], [ %inner, %deeper ]
  %kept = load volatile i32, ptr %last
  %part = add i32 %own, %below
  %sum = add i32 %part, %kept
  ret i32 %sum
}

define ptx_kernel void @k(ptr %o, i32 %depth) {
  %sum = call i32 @nest(ptr byval([4 x i32]) align 16 %o, i32 %depth)
  store i32 %sum, ptr %o
  ret void
}
