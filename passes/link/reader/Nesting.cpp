#include "passes/link/reader/Nesting.h"
#include "passes/utils/MetadataGraph.h"

#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

Error nestedTooDeeply(StringRef What, unsigned Limit) {
  return createStringError(What + " nested too deeply; the limit is " +
                           Twine(Limit) + " levels");
}

/// Moves into the next block with this ID, among those of the current block.
static bool enterBlock(BitstreamCursor &Stream, unsigned ID) {
  while (auto Entry = expectedToOptional(Stream.advance())) {
    bool IsBlock = Entry->Kind == BitstreamEntry::SubBlock;
    if (IsBlock && Entry->ID == ID)
      return !errorToBool(Stream.EnterSubBlock(ID));
    if (!IsBlock && Entry->Kind != BitstreamEntry::Record)
      break;
    if (errorToBool(IsBlock ? Stream.SkipBlock()
                            : Stream.skipRecord(Entry->ID).takeError()))
      break;
  }
  return false;
}

/// The numbers of the types that a type's record is built from.
static ArrayRef<uint64_t> partsOf(unsigned Code, ArrayRef<uint64_t> Record) {
  bool IsComposite = is_contained(
      {bitc::TYPE_CODE_ARRAY, bitc::TYPE_CODE_VECTOR, bitc::TYPE_CODE_FUNCTION,
       bitc::TYPE_CODE_STRUCT_ANON, bitc::TYPE_CODE_STRUCT_NAMED},
      Code);
  if (Record.empty())
    return {};
  if (Code == bitc::TYPE_CODE_TARGET_TYPE)
    return Record.drop_front().take_front(Record.front());
  return IsComposite ? Record.drop_front() : ArrayRef<uint64_t>();
}

Error checkTypeTable(StringRef BitcodeModule) {
  BitstreamCursor Stream(BitcodeModule);
  if (!enterBlock(Stream, bitc::MODULE_BLOCK_ID) ||
      !enterBlock(Stream, bitc::TYPE_BLOCK_ID_NEW))
    return Error::success();
  std::vector<unsigned> Depths;
  while (auto Entry = expectedToOptional(Stream.advanceSkippingSubblocks())) {
    if (Entry->Kind != BitstreamEntry::Record)
      break;
    SmallVector<uint64_t, 32> Record;
    auto Code = expectedToOptional(Stream.readRecord(Entry->ID, Record));
    if (!Code)
      break;
    if (Code == bitc::TYPE_CODE_NUMENTRY || Code == bitc::TYPE_CODE_STRUCT_NAME)
      continue;
    unsigned Depth = 0;
    for (uint64_t Part : partsOf(*Code, Record))
      if (Part < Depths.size())
        Depth = std::max(Depth, Depths[Part] + 1);
    if (Depth > MaxNesting)
      return nestedTooDeeply("types are");
    Depths.push_back(Depth);
  }
  return Error::success();
}

static const Constant *asCompound(const Value *V) {
  return isa_and_present<ConstantExpr, ConstantAggregate>(V) ? cast<Constant>(V)
                                                             : nullptr;
}

static Error checkConstants(const Module &M) {
  auto Expand = [](const Constant &C,
                   DepthGauge<const Constant>::Nodes &Parts) {
    for (const Value *Operand : C.operands())
      if (const Constant *Part = asCompound(Operand))
        Parts.push_back(Part);
    return 1U;
  };
  DepthGauge<const Constant> Gauge(Expand);
  auto HasDeepOperand = [&](const User &U) {
    return any_of(U.operands(), [&](const Value *Operand) {
      const Constant *C = asCompound(Operand);
      return C && Gauge.depth(*C) > MaxNesting;
    });
  };
  if (any_of(M.global_values(), HasDeepOperand) ||
      any_of(M, [&](const Function &F) {
        return any_of(instructions(F), HasDeepOperand);
      }))
    return nestedTooDeeply("constants are");
  return Error::success();
}

static Error checkMetadata(const Module &M, std::vector<MDNode *> &Nodes) {
  auto Expand = [&](MDNode &Node, DepthGauge<MDNode>::Nodes &Parts) {
    Nodes.push_back(&Node);
    for (Metadata *Operand : Node.operands())
      if (auto *Part = dyn_cast_or_null<MDNode>(Operand))
        Parts.push_back(Part);
    return 1U;
  };
  DepthGauge<MDNode> Gauge(Expand);
  unsigned Depth = 0;
  forEachMetadataRoot(
      M, [&](MDNode &Root) { Depth = std::max(Depth, Gauge.depth(Root)); });
  if (Depth > MaxMetadataChain)
    return nestedTooDeeply("metadata is", MaxMetadataChain);
  return Error::success();
}

Error checkNesting(const Module &M, std::vector<MDNode *> &Nodes) {
  if (Error Problem = checkConstants(M))
    return Problem;
  return checkMetadata(M, Nodes);
}

} // namespace nvptxopt
