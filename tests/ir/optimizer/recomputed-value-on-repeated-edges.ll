; The loop has room to compute %cheap only once, and three edges want it.
; FLAGS: -mcpu=sm_90 -verify-each
; LAUNCH: threads=1 arg2=6 out1=i32:6

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %in, ptr %out, i32 %n) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %cheap = xor i32 %t, %n
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi <32 x i32> [ zeroinitializer, %entry ], [ %new, %latch ]
  %p = getelementptr <32 x i32>, ptr %in, i32 %i
  %v = load <32 x i32>, ptr %p, align 16
  %new = add <32 x i32> %sum, %v
  %x0 = extractelement <32 x i32> %new, i32 0
  %x1 = mul i32 %x0, %n
  %x2 = xor i32 %x1, %i
  %x3 = mul i32 %x2, %n
  %x4 = xor i32 %x3, %i
  %x5 = mul i32 %x4, %n
  %x6 = xor i32 %x5, %i
  %x7 = mul i32 %x6, %n
  %x8 = xor i32 %x7, %i
  %x9 = mul i32 %x8, %n
  %x10 = xor i32 %x9, %i
  %x11 = mul i32 %x10, %n
  %x12 = xor i32 %x11, %i
  %x13 = mul i32 %x12, %n
  %x14 = xor i32 %x13, %i
  %x15 = mul i32 %x14, %n
  %x16 = xor i32 %x15, %i
  %x17 = mul i32 %x16, %n
  %x18 = xor i32 %x17, %i
  %x19 = mul i32 %x18, %n
  %x20 = xor i32 %x19, %i
  %x21 = mul i32 %x20, %n
  %x22 = xor i32 %x21, %i
  %x23 = mul i32 %x22, %n
  %x24 = xor i32 %x23, %i
  %x25 = mul i32 %x24, %n
  %x26 = xor i32 %x25, %i
  %x27 = mul i32 %x26, %n
  %x28 = xor i32 %x27, %i
  %x29 = mul i32 %x28, %n
  %x30 = xor i32 %x29, %i
  %x31 = mul i32 %x30, %n
  %x32 = xor i32 %x31, %i
  %x33 = mul i32 %x32, %n
  %x34 = xor i32 %x33, %i
  %x35 = mul i32 %x34, %n
  %x36 = xor i32 %x35, %i
  %x37 = mul i32 %x36, %n
  %x38 = xor i32 %x37, %i
  %x39 = mul i32 %x38, %n
  %x40 = xor i32 %x39, %i
  %x41 = mul i32 %x40, %n
  %x42 = xor i32 %x41, %i
  %x43 = mul i32 %x42, %n
  %x44 = xor i32 %x43, %i
  %x45 = mul i32 %x44, %n
  %x46 = xor i32 %x45, %i
  %x47 = mul i32 %x46, %n
  %x48 = xor i32 %x47, %i
  %x49 = mul i32 %x48, %n
  %x50 = xor i32 %x49, %i
  %x51 = mul i32 %x50, %n
  %x52 = xor i32 %x51, %i
  %x53 = mul i32 %x52, %n
  %x54 = xor i32 %x53, %i
  %x55 = mul i32 %x54, %n
  %x56 = xor i32 %x55, %i
  store i32 %x56, ptr %p
  %next = add i32 %i, 1
  switch i32 %next, label %latch [ i32 3, label %end
                                   i32 9, label %end
                                   i32 20, label %end ]

latch:
  %total = call i32 @llvm.vector.reduce.xor(<32 x i32> %new)
  %again = icmp ne i32 %total, 77
  br i1 %again, label %loop, label %end

end:
  %r = phi i32 [ %cheap, %loop ], [ %cheap, %loop ], [ %cheap, %loop ], [ 1, %latch ]
  store i32 %r, ptr %out
  ret void
}
