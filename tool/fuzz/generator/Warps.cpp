// Operations that the lanes of a warp do together, under and between branches
// that part them.

#include "tool/fuzz/generator/FunctionWriter.h"

namespace nvptxopt::fuzz {

constexpr const char *AllLanes = "-1";

std::string FunctionWriter::laneCondition() {
  if (Dice.oneIn(3))
    return anyCondition();
  std::string Lane = Dice.oneIn(2)
                         ? "%tid"
                         : value("call i32 @llvm.nvvm.read.ptx.sreg.laneid()");
  return value("icmp $ i32 $, $",
               {Dice.from({"eq", "ult", "ugt"}), Lane, Dice.between(1, 2)});
}

void FunctionWriter::warpOperation() {
  std::string Lanes = Live.Lanes;
  if (Lanes.empty())
    return;
  switch (Dice.below(5)) {
  case 0:
    return mix(value("call i1 @llvm.nvvm.vote.$.sync(i32 $, i1 $)",
                     {Dice.from({"any", "all", "uni"}), Lanes, anyCondition()}),
               *Types.integer(1));
  case 1:
    emit("call void @llvm.nvvm.bar.warp.sync(i32 $)", {Lanes});
    return mix(value("call i32 @llvm.nvvm.match.any.sync.i32(i32 $, i32 $)",
                     {Lanes, indexBelow(2)}),
               *Int32);
  default:
    // Within each four lanes if all are here, or else from the first that is.
    std::string Mode = "idx", Source = std::to_string(Dice.below(4));
    unsigned Bounds = 31;
    if (Lanes == AllLanes) {
      Mode = Dice.from({"idx", "up", "down", "bfly"});
      Bounds = (32 - ThreadsPerBlock) << 8 | (Mode == "up" ? 0 : 31);
    } else {
      Source = intrinsic("cttz", {32}, {Lanes}, ", i1 false");
    }
    return mix(
        value("call i32 @llvm.nvvm.shfl.sync.$.i32(i32 $, i32 $, i32 $, i32 $)",
              {Mode, Lanes, Digest, Source, Bounds}),
        *Int32);
  }
}

/// All lanes must be at the same instruction, so it may not be duplicated.
void FunctionWriter::alignedOperation() {
  if (Module.Threads != ThreadsPerBlock && !Dice.oneIn(4)) {
    const char *Four = "{ i32, i32, i32, i32 }";
    std::string Sums = value("call $ @llvm.nvvm.mma.m16n8k16.row.col.s8(i32 $, "
                             "i32 %gid, i32 $, i32 0, i32 %tid, i32 1, i32 2)$",
                             {Four, Digest, anyInteger(), Module.Convergent});
    return mix(value("extractvalue $ $, $", {Four, Sums, Dice.below(4)}),
               *Int32);
  }
  if (Dice.oneIn(4))
    return mix(
        value(
            "call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 0, i1 $)",
            {anyCondition()}),
        *Int32);
  emit(
      R"(call void asm sideeffect "$", "~{memory}"()$)",
      {Dice.from({"bar.sync 0;", "bar.sync 1, 32;", "barrier.sync.aligned 2;"}),
       Module.Convergent});
}

void FunctionWriter::meetUnderBranch() {
  if (Live.Lanes.empty() || Depth >= MaxDepth)
    return;
  std::string Condition = laneCondition();
  std::string Taking =
      value("call i32 @llvm.nvvm.vote.ballot.sync(i32 $, i1 $)",
            {Live.Lanes, Condition});
  when(Condition, [&] {
    Live.Lanes = Taking;
    statement();
    warpOperation();
  });
}

/// Both branches go the same way, which tempts a pass to join their arms.
void FunctionWriter::meetBetweenBranches() {
  if (Live.Lanes != AllLanes)
    return;
  std::string Condition = laneCondition();
  auto Arm = [&] {
    if (Dice.oneIn(3))
      statement();
    emit("store volatile i32 $, $", {Digest, member(cellOf("%out"), 1)});
  };
  when(Condition, Arm);
  if (Dice.oneIn(4)) {
    std::string Meet =
        helper(fresh("@meet"), "i32", "i32 %x", [](FunctionWriter &W) {
          W.Digest = "%x";
          W.alignedOperation();
          W.emit("ret i32 $", {W.Digest});
        });
    Digest = value("call i32 $(i32 $)$", {Meet, Digest, Module.Convergent});
  } else if (Dice.oneIn(4)) {
    warpOperation();
  } else {
    alignedOperation();
  }
  when(Condition, Arm);
}

} // namespace nvptxopt::fuzz
