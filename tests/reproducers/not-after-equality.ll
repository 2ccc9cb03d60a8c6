; The executor does not model ptxas, so the test looks for what it miscompiles.
; FLAGS: -mcpu=sm_90
; CHECK-NOT: not.b32
; LAUNCH: arg2=255 in0=i32:20 out1=i32:235
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %p, ptr %o, i32 %y) {
  %x = load i32, ptr %p
  %special = icmp eq i32 %x, 20
  br i1 %special, label %clear, label %done
clear:
  %others = xor i32 %x, -1
  %r = and i32 %others, %y
  store i32 %r, ptr %o
  br label %done
done:
  ret void
}
