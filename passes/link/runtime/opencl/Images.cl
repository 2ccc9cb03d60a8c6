// Images, for OpenCL's driver interface. A read-only image is a texture, and a
// writable one is a surface. The driver's descriptors convert the channels.
//
// PTX cannot read a surface with conversion, so the reads of a read_write image
// are left undefined.

#include "Overloads.inc"

#define HANDLE(Object) __builtin_astype(Object, ulong)
#define INTRINSIC(Name) __asm__("llvm.nvvm." Name)
#define CONVERT __builtin_convertvector

// The intrinsics return structures without a name, which C cannot spell. LLVM
// mends their declarations when it reads the bitcode.
#define FETCHES(T, Suffix)                                                     \
  typedef struct { T R, G, B, A; } T##Texel;                                   \
  HELPER T##4 vectorOf(T##Texel V) { return (T##4)(V.R, V.G, V.B, V.A); }      \
  T##Texel T##Element(ulong, ulong, int) INTRINSIC("tex.1d." Suffix ".s32");   \
  T##Texel T##Fetch1(ulong, ulong, float) INTRINSIC("tex.1d." Suffix ".f32");  \
  T##Texel T##Fetch2(ulong, ulong, float, float)                               \
      INTRINSIC("tex.2d." Suffix ".f32");                                      \
  T##Texel T##Fetch3(ulong, ulong, float, float, float)                        \
      INTRINSIC("tex.3d." Suffix ".f32");                                      \
  T##Texel T##FetchLayer1(ulong, ulong, int, float)                            \
      INTRINSIC("tex.1d.array." Suffix ".f32");                                \
  T##Texel T##FetchLayer2(ulong, ulong, int, float, float)                     \
      INTRINSIC("tex.2d.array." Suffix ".f32");
FETCHES(float, "v4f32")
FETCHES(int, "v4s32")
FETCHES(uint, "v4u32")

void store1(ulong, int, int, int, int, int) INTRINSIC("sust.p.1d.v4i32.trap");
void store2(ulong, int, int, int, int, int, int)
    INTRINSIC("sust.p.2d.v4i32.trap");
void store3(ulong, int, int, int, int, int, int, int)
    INTRINSIC("sust.p.3d.v4i32.trap");
void storeLayer1(ulong, int, int, int, int, int, int)
    INTRINSIC("sust.p.1d.array.v4i32.trap");
void storeLayer2(ulong, int, int, int, int, int, int, int)
    INTRINSIC("sust.p.2d.array.v4i32.trap");

#define QUERIES(Kind)                                                          \
  int Kind##Width(ulong) INTRINSIC(#Kind ".width");                            \
  int Kind##Height(ulong) INTRINSIC(#Kind ".height");                          \
  int Kind##Depth(ulong) INTRINSIC(#Kind ".depth");                            \
  int Kind##Layers(ulong) INTRINSIC(#Kind ".array.size");                      \
  int Kind##Order(ulong) INTRINSIC(#Kind ".channel.order");                    \
  int Kind##Type(ulong) INTRINSIC(#Kind ".channel.data.type");
QUERIES(txq)
QUERIES(suq)

#define QUERY(Result, Name, Image, Query)                                      \
  BUILTIN Result get_image_##Name(Image I) { return Query(HANDLE(I)); }
#define LINE_QUERIES(Image, Kind)                                              \
  QUERY(int, width, Image, Kind##Width)                                        \
  QUERY(int, channel_order, Image, Kind##Order)                                \
  QUERY(int, channel_data_type, Image, Kind##Type)
#define PLANE_QUERIES(Image, Kind)                                             \
  LINE_QUERIES(Image, Kind)                                                    \
  QUERY(int, height, Image, Kind##Height)                                      \
  BUILTIN int2 get_image_dim(Image I) {                                        \
    return (int2)(get_image_width(I), get_image_height(I));                    \
  }
#define ALL_QUERIES(Access, Kind)                                              \
  LINE_QUERIES(Access image1d_t, Kind)                                         \
  LINE_QUERIES(Access image1d_buffer_t, Kind)                                  \
  LINE_QUERIES(Access image1d_array_t, Kind)                                   \
  QUERY(size_t, array_size, Access image1d_array_t, Kind##Layers)              \
  PLANE_QUERIES(Access image2d_t, Kind)                                        \
  PLANE_QUERIES(Access image2d_array_t, Kind)                                  \
  QUERY(size_t, array_size, Access image2d_array_t, Kind##Layers)              \
  LINE_QUERIES(Access image3d_t, Kind)                                         \
  QUERY(int, height, Access image3d_t, Kind##Height)                           \
  QUERY(int, depth, Access image3d_t, Kind##Depth)                             \
  BUILTIN int4 get_image_dim(Access image3d_t I) {                             \
    return (int4)(get_image_width(I), get_image_height(I), get_image_depth(I), \
                  0);                                                          \
  }
ALL_QUERIES(read_only, txq)
ALL_QUERIES(write_only, suq)
ALL_QUERIES(read_write, suq)

// A sampler's addressing applies to float coordinates, so an integer becomes
// the centre of its pixel. That is exact for any size that an image can have.
HELPER float position(int X) { return X + 0.5F; }
HELPER float position(float X) { return X; }

HELPER int layer(ulong Image, int Index) {
  return __builtin_elementwise_max(
      __builtin_elementwise_min(Index, txqLayers(Image) - 1), 0);
}

HELPER int layer(ulong Image, float Index) {
  return layer(Image, __nvvm_f2i_rn(Index));
}

#define PLAIN_SAMPLER                                                          \
  (CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST)

#define SAMPLED_READ(Name, T, Image, Coordinates, Fetch, ...)                  \
  BUILTIN T##4 Name(read_only Image I, sampler_t S, Coordinates P) {           \
    return CONVERT(vectorOf(Fetch(HANDLE(I), HANDLE(S), __VA_ARGS__)), T##4);  \
  }
#define READS(Name, T, Image, N, ...)                                          \
  SAMPLED_READ(Name, T, Image, float##N, __VA_ARGS__)                          \
  SAMPLED_READ(Name, T, Image, int##N, __VA_ARGS__)                            \
  BUILTIN T##4 Name(read_only Image I, int##N P) {                             \
    const sampler_t S = PLAIN_SAMPLER;                                         \
    return Name(I, S, P);                                                      \
  }

// `Channel` is the 32-bit type that the GPU gives or takes for a T.
#define ALL_READS(Name, T, Channel)                                            \
  READS(Name, T, image1d_t, , Channel##Fetch1, position(P))                    \
  READS(Name, T, image2d_t, 2, Channel##Fetch2, position(P.x), position(P.y))  \
  READS(Name, T, image3d_t, 4, Channel##Fetch3, position(P.x), position(P.y),  \
        position(P.z))                                                         \
  READS(Name, T, image1d_array_t, 2, Channel##FetchLayer1,                     \
        layer(HANDLE(I), P.y), position(P.x))                                  \
  READS(Name, T, image2d_array_t, 4, Channel##FetchLayer2,                     \
        layer(HANDLE(I), P.z), position(P.x), position(P.y))                   \
  BUILTIN T##4 Name(read_only image1d_buffer_t I, int P) {                     \
    const sampler_t S = PLAIN_SAMPLER;                                         \
    return CONVERT(vectorOf(Channel##Element(HANDLE(I), HANDLE(S), P)), T##4); \
  }

#define WRITE(Name, T, Channel, Image, N, Store, ...)                          \
  BUILTIN void Name(Image I, int##N P, T##4 Colour) {                          \
    int4 Bits = as_int4(CONVERT(Colour, Channel##4));                          \
    Store(HANDLE(I), __VA_ARGS__, Bits.x, Bits.y, Bits.z, Bits.w);             \
  }
#define ALL_WRITES(Access, Name, T, Channel)                                   \
  WRITE(Name, T, Channel, Access image1d_t, , store1, P)                       \
  WRITE(Name, T, Channel, Access image1d_buffer_t, , store1, P)                \
  WRITE(Name, T, Channel, Access image2d_t, 2, store2, P.x, P.y)               \
  WRITE(Name, T, Channel, Access image3d_t, 4, store3, P.x, P.y, P.z)          \
  WRITE(Name, T, Channel, Access image1d_array_t, 2, storeLayer1, P.y, P.x)    \
  WRITE(Name, T, Channel, Access image2d_array_t, 4, storeLayer2, P.z, P.x, P.y)

#define ACCESSES(Letters, T, Channel)                                          \
  ALL_READS(read_image##Letters, T, Channel)                                   \
  ALL_WRITES(write_only, write_image##Letters, T, Channel)                     \
  ALL_WRITES(read_write, write_image##Letters, T, Channel)
ACCESSES(f, float, float)
ACCESSES(h, half, float)
ACCESSES(i, int, int)
ACCESSES(ui, uint, uint)
