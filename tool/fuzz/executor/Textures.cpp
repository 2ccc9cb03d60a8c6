// Textures and surfaces have no contents. As in the IR oracle, a fetch gives a
// hash of the intrinsic's name and its operands, so each instruction is traced
// back to the intrinsic that stands for it.

#include "tool/fuzz/executor/Handlers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace nvptxopt::executor {

namespace {

struct Geometry {
  StringRef InIntrinsic;
  /// Without the padding of PTX's vectors, and without an array's index.
  unsigned Dimensions;
  bool IsArray;
};

} // namespace

/// The operands are `Count` results, and then `Mode` pairs of a value and the
/// mask of its bits. `Offset` is the hash of the name.
static void access(Interpreter &X, const Instruction &I) {
  uint64_t Hash = I.Offset;
  for (const Slot *Next = I.Op + I.Count, *End = Next + 2 * I.Mode; Next != End;
       Next += 2)
    Hash = mix(Hash, X.R[Next[0]] & X.R[Next[1]]);
  if (!I.Count)
    X.Gpu.writeSurface(Hash);
  for (unsigned Index = 0; Index < I.Count; ++Index) {
    Hash = mix(Hash, 1);
    X.R[I.Op[Index]] = I.T.isFloat() ? fromDouble(I.T, Hash & 0xffff) : Hash;
  }
}

/// Takes an operand or a vector, and hashes the first `Count` elements.
static void takeHashed(Decoder &D, Type T, unsigned Count = 1) {
  size_t First = D.Op.size();
  if (D.sources(T) < Count) {
    D.fail();
    return;
  }
  SmallVector<Slot, 4> Values(ArrayRef(D.Op).slice(First, Count));
  D.Op.truncate(First);
  for (Slot Value : Values)
    D.Op.append({Value, D.constant(T.mask())});
  D.I.Mode += Count;
}

static Geometry takeGeometry(Decoder &D) {
  static constexpr Geometry Geometries[] = {
      {"1d", 1, false},       {"2d", 2, false},      {"3d", 3, false},
      {"1d.array", 1, true},  {"2d.array", 2, true}, {"cube", 3, false},
      {"cube.array", 3, true}};
  return Geometries[D.oneOf({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"})];
}

/// Takes `[handle, sampler, {x, y}]`, and returns whether it has a sampler.
static bool takePosition(Decoder &D, Geometry Shape, Type Coordinate) {
  D.expect("[");
  takeHashed(D, U64);
  bool HasSampler = D.Tokens.peek() != "{" && D.Tokens.peek(1) == ",";
  if (HasSampler)
    takeHashed(D, U64);
  // An integer among floats is the array's index.
  takeHashed(D, {Type::Untyped, Coordinate.Bits},
             Shape.Dimensions + Shape.IsArray);
  D.expect("]");
  D.Tokens.takeIf(",");
  return HasSampler;
}

static Handler named(Decoder &D, const Twine &Intrinsic) {
  D.I.Offset = xxh3_64bits(("llvm.nvvm." + Intrinsic).str());
  return access;
}

static std::string nameOf(Type T) {
  return (T.isFloat() ? "f" : T.isSigned() ? "s" : "u") + utostr(T.Bits);
}

static Handler decodeFetch(Decoder &D) {
  static constexpr StringRef Components[] = {"r", "g", "b", "a"};
  std::string Component;
  if (D.opcode() == "tld4")
    Component = Components[D.oneOf(Components)].str() + ".";
  bool HasLevel = D.has("level"), HasGradients = D.has("grad");
  Geometry Shape = takeGeometry(D);
  D.require("v4");
  D.I.T = D.type();
  Type Coordinate = D.type();
  D.I.Count = D.destinations();
  bool HasSampler = takePosition(D, Shape, Coordinate);
  if (HasLevel)
    takeHashed(D, Coordinate);
  for (unsigned Gradient = 0; Gradient < 2U * HasGradients; ++Gradient)
    takeHashed(D, F32, Shape.Dimensions);
  return named(D, D.opcode() + (HasSampler ? "." : ".unified.") + Component +
                      Shape.InIntrinsic +
                      (HasLevel       ? ".level"
                       : HasGradients ? ".grad"
                                      : "") +
                      ".v4" + nameOf(D.I.T) + "." + nameOf(Coordinate));
}

static Handler decodeSurfaceAccess(Decoder &D) {
  static constexpr StringRef Forms[] = {"b", "p"},
                             Limits[] = {"trap", "clamp", "zero"};
  bool IsStore = D.opcode() == "sust";
  StringRef Form = Forms[D.oneOf(Forms)], Limit = Limits[D.oneOf(Limits)];
  Geometry Shape = takeGeometry(D);
  unsigned Length = D.vectorLength();
  Type T = D.type();
  D.I.Count = IsStore ? 0 : D.destinations();
  takePosition(D, Shape, S32);
  // The intrinsics hold bytes in 16 bits.
  if (IsStore)
    takeHashed(D, {T.Kind, std::max<uint8_t>(T.Bits, 16)}, Length);
  return named(D, (IsStore ? "sust." + Form.str() : "suld") + "." +
                      Shape.InIntrinsic + "." +
                      (Length == 1 ? "" : "v" + utostr(Length)) + "i" +
                      utostr(T.Bits) + "." + Limit);
}

static Handler decodeQuery(Decoder &D) {
  static constexpr StringRef Queries[] = {"width",         "height",
                                          "depth",         "array_size",
                                          "num_samples",   "num_mipmap_levels",
                                          "channel_order", "channel_data_type"};
  std::string Query = Queries[D.oneOf(Queries)].str();
  replace(Query, '_', '.');
  D.require("b32");
  D.destination();
  D.expect("[");
  takeHashed(D, U64);
  D.expect("]");
  return named(D, D.opcode() + "." + Query);
}

ArrayRef<Opcode> textureOpcodes() {
  static constexpr Opcode Table[] = {
      {"tex", decodeFetch},          {"tld4", decodeFetch},
      {"suld", decodeSurfaceAccess}, {"sust", decodeSurfaceAccess},
      {"txq", decodeQuery},          {"suq", decodeQuery}};
  return Table;
}

} // namespace nvptxopt::executor
