#include "tool/fuzz/executor/Decoder.h"
#include "tool/fuzz/executor/Interpreter.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace nvptxopt::executor {

using Reader = uint64_t (*)(Interpreter &, unsigned Axis);

static uint64_t threadId(Interpreter &X, unsigned Axis) {
  return X.Gpu.launch().Threads.position(X.Gpu.thread().Id)[Axis];
}
static uint64_t blockSize(Interpreter &X, unsigned Axis) {
  return X.Gpu.launch().Threads[Axis];
}
static uint64_t blockId(Interpreter &X, unsigned Axis) {
  return X.Gpu.launch().Blocks.position(X.Gpu.block())[Axis];
}
static uint64_t gridSize(Interpreter &X, unsigned Axis) {
  return X.Gpu.launch().Blocks[Axis];
}
static uint64_t lane(Interpreter &X, unsigned) { return X.Gpu.thread().lane(); }
static uint64_t warp(Interpreter &X, unsigned) {
  return X.Gpu.thread().Id / WarpSize;
}
static uint64_t dynamicShared(Interpreter &X, unsigned) {
  return X.Gpu.launch().DynamicShared;
}
template <uint64_t Value> static uint64_t always(Interpreter &, unsigned) {
  return Value;
}
template <bool Below, bool Own, bool Above>
static uint64_t laneMask(Interpreter &X, unsigned) {
  uint32_t Bit = 1U << X.Gpu.thread().lane();
  return (Below ? Bit - 1 : 0) | (Own ? Bit : 0) | (Above ? -Bit << 1 : 0);
}

/// Each block is a cluster of its own.
std::optional<SpecialRegister> specialRegisterNamed(StringRef Name) {
  if (!Name.consume_front("%"))
    return std::nullopt;
  auto [Base, Axis] = Name.split('.');
  Reader Read = nullptr;
  if (Axis.empty())
    Read = StringSwitch<Reader>(Base)
               .Case("laneid", lane)
               .Case("warpid", warp)
               .Case("dynamic_smem_size", dynamicShared)
               .Case("lanemask_eq", laneMask<false, true, false>)
               .Case("lanemask_lt", laneMask<true, false, false>)
               .Case("lanemask_le", laneMask<true, true, false>)
               .Case("lanemask_gt", laneMask<false, false, true>)
               .Case("lanemask_ge", laneMask<false, true, true>)
               .Cases({"smid", "cluster_ctarank"}, always<0>)
               .Cases({"nsmid", "cluster_nctarank"}, always<1>)
               .Default(nullptr);
  else if (Axis == "x" || Axis == "y" || Axis == "z")
    Read = StringSwitch<Reader>(Base)
               .Case("tid", threadId)
               .Case("ntid", blockSize)
               .Cases({"ctaid", "clusterid"}, blockId)
               .Cases({"nctaid", "nclusterid"}, gridSize)
               .Case("cluster_ctaid", always<0>)
               .Case("cluster_nctaid", always<1>)
               .Default(nullptr);
  if (!Read)
    return std::nullopt;
  return SpecialRegister{Sink, Read, Axis.empty() ? 0U : Axis[0] - 'x'};
}

} // namespace nvptxopt::executor
