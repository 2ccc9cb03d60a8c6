; Where floats flush, the denormal bfloat 2^-128 is still its own sine, remainder,
; fraction, first power and canonical form. frexp gives 0.5 and -127.
; FLAGS: -mcpu=sm_75 --ftz
; FLAGS: -mcpu=sm_90 --ftz -O3
; LAUNCH: in0=i16:32 out1=i16:32,32,32,32,32,0x3f00,-127,0
target triple = "nvptx64-nvidia-cuda"

%Results = type { [5 x bfloat], { bfloat, i16 }, bfloat }

define ptx_kernel void @k(ptr %in, ptr %out) {
  %x = load bfloat, ptr %in
  %sine = call bfloat @llvm.sin(bfloat %x)
  %rest = frem bfloat %x, 1.0
  %parts = call { bfloat, bfloat } @llvm.modf(bfloat %x)
  %fraction = extractvalue { bfloat, bfloat } %parts, 0
  %power = call bfloat @llvm.powi(bfloat %x, i32 1)
  %canonical = call bfloat @llvm.canonicalize(bfloat %x)
  %pair = call { bfloat, i16 } @llvm.frexp.bf16.i16(bfloat %x)
  %cube = call bfloat @llvm.powi(bfloat %x, i32 3)
  %a = insertvalue %Results poison, bfloat %sine, 0, 0
  %b = insertvalue %Results %a, bfloat %rest, 0, 1
  %c = insertvalue %Results %b, bfloat %fraction, 0, 2
  %d = insertvalue %Results %c, bfloat %power, 0, 3
  %e = insertvalue %Results %d, bfloat %canonical, 0, 4
  %f = insertvalue %Results %e, { bfloat, i16 } %pair, 1
  %g = insertvalue %Results %f, bfloat %cube, 2
  store %Results %g, ptr %out
  ret void
}
