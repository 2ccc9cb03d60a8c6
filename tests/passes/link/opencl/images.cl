// The executor's images hold no pixels: a fetch gives a hash of its operands.
// So each read is compared with the instruction that it must be.

#include "check.inc"

#define HANDLE(Object) __builtin_astype(Object, ulong)
typedef struct { float R, G, B, A; } Floats;
typedef struct { uint R, G, B, A; } Words;
Floats fetch2(ulong, ulong, float, float) __asm__("llvm.nvvm.tex.2d.v4f32.f32");
Words fetch3(ulong, ulong, float, float, float) __asm__("llvm.nvvm.tex.3d.v4u32.f32");
Floats fetchLayer(ulong, ulong, int, float) __asm__("llvm.nvvm.tex.1d.array.v4f32.f32");
int heightOf(ulong) __asm__("llvm.nvvm.txq.height");
int layersOf(ulong) __asm__("llvm.nvvm.txq.array.size");
int widthOfSurface(ulong) __asm__("llvm.nvvm.suq.width");

#define SAME(Vector, ...)                                                      \
  ({ __auto_type V = Vector; __auto_type T = __VA_ARGS__;                      \
     V.x == T.R && V.y == T.G && V.z == T.B && V.w == T.A; })

constant sampler_t Plain = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void k(global int *Report, read_only image2d_t Plane,
              read_only image3d_t Volume, read_only image1d_array_t Lines,
              write_only image2d_t Out, sampler_t S) {
  CHECK(SAME(read_imagef(Plane, S, (float2)(1, 2)),
             fetch2(HANDLE(Plane), HANDLE(S), 1, 2)));
  CHECK(SAME(read_imagef(Plane, S, (int2)(-1, 2)),
             fetch2(HANDLE(Plane), HANDLE(S), -0.5F, 2.5F)));
  CHECK(all(read_imagef(Plane, (int2)3) == read_imagef(Plane, Plain, (int2)3)));
  CHECK(SAME(read_imageui(Volume, S, (float4)(1, 2, 3, 4)),
             fetch3(HANDLE(Volume), HANDLE(S), 1, 2, 3)));
  int Last = layersOf(HANDLE(Lines)) - 1;
  CHECK(SAME(read_imagef(Lines, S, (float2)(1, 2.5F)),
             fetchLayer(HANDLE(Lines), HANDLE(S), max(min(2, Last), 0), 1)));
  CHECK(SAME(read_imagef(Lines, S, (float2)(1, -4)),
             fetchLayer(HANDLE(Lines), HANDLE(S), 0, 1)));
  CHECK(get_image_dim(Plane).y == heightOf(HANDLE(Plane)));
  CHECK(get_image_width(Out) == widthOfSurface(HANDLE(Out)));
  FINISH();
}
