// LLVM's uniformity analysis, with finer sources than the NVPTX target's. That
// takes every call and every generic load to vary, so blockIdx and the fields
// of a parameter would too.

#include "passes/analysis/LaneVariance.h"
#include "passes/nvvm/Kernels.h"

#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace nvptxopt {

static bool isSameInBlock(const IntrinsicInst &Call) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  if (!Name.consume_front("llvm.nvvm.read.ptx.sreg."))
    return false;
  return Name.starts_with("ctaid") || Name.starts_with("nctaid") ||
         Name.starts_with("ntid") || Name.contains("cluster") ||
         Name == "warpsize";
}

static bool isComputedFromBlock(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 3;
  if (const auto *Call = dyn_cast<IntrinsicInst>(V))
    return isSameInBlock(*Call);
  if (!isa<BinaryOperator, CastInst>(V) || Depth == MaxDepth)
    return isa<ConstantInt>(V);
  return all_of(cast<User>(V)->operands(), [&](const Value *Operand) {
    return isComputedFromBlock(Operand, Depth + 1);
  });
}

/// Whether `V` is threadIdx.x, perhaps plus the index of the block's first
/// thread.
static bool isThreadIndex(const Value *V) {
  auto InBlock =
      m_ZExtOrSelf(m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_tid_x>());
  const Value *First = nullptr;
  return match(V, InBlock) ||
         (match(V, m_CombineOr(m_c_Add(InBlock, m_Value(First)),
                               m_c_DisjointOr(InBlock, m_Value(First)))) &&
          isComputedFromBlock(First));
}

/// Whether `V` drops the lane from a thread's index, as threadIdx.x / 32 does.
static bool isWarpIndex(const Value &V) {
  constexpr unsigned LaneBits = 5;
  const Value *Index = nullptr;
  const APInt *Amount = nullptr;
  if (match(&V, m_Shr(m_Value(Index), m_APInt(Amount))))
    return Amount->uge(LaneBits) && isThreadIndex(Index);
  return match(&V, m_CombineOr(m_IDiv(m_Value(Index), m_APInt(Amount)),
                               m_And(m_Value(Index), m_APInt(Amount)))) &&
         Amount->countr_zero() >= LaneBits && isThreadIndex(Index);
}

/// Whether the intrinsic gives a warp's lanes the same result. For threadIdx.y
/// and z, short rows make it a few results, which is still cheap.
static bool isSameInWarp(const IntrinsicInst &Call) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  constexpr unsigned WholeWarp = 31;
  if (Name.starts_with("llvm.nvvm.shfl.sync.idx."))
    return isa<ConstantInt>(Call.getArgOperand(2)) &&
           match(Call.getArgOperand(3), m_SpecificInt(WholeWarp));
  return Name.starts_with("llvm.nvvm.vote.") ||
         Name.starts_with("llvm.nvvm.redux.") ||
         (Name.consume_front("llvm.nvvm.read.ptx.sreg.") &&
          is_contained({"warpid", "tid.y", "tid.z"}, Name));
}

/// Local memory has other contents in each lane, at the same address.
static bool mayBeLocal(const Value &Pointer) {
  unsigned Space = Pointer.getType()->getPointerAddressSpace();
  if (Space != NVPTXAS::ADDRESS_SPACE_GENERIC)
    return Space == NVPTXAS::ADDRESS_SPACE_LOCAL;
  SmallVector<const Value *, 2> Objects;
  getUnderlyingObjects(&Pointer, Objects);
  return any_of(Objects, [](const Value *Object) {
    const auto *Param = dyn_cast<Argument>(Object);
    return Param ? !isKernel(*Param->getParent())
                 : !isa<GlobalVariable>(Object);
  });
}

namespace {

class LaneSources : public TargetTransformInfoImplCRTPBase<LaneSources> {
public:
  LaneSources(const DataLayout &Layout, const DenseSet<const Value *> &Uniform)
      : TargetTransformInfoImplCRTPBase(Layout), UniformParams(Uniform) {}

  bool hasBranchDivergence(const Function *) const override { return true; }

  InstructionUniformity
  getInstructionUniformity(const Value *V) const override {
    const auto *Call = dyn_cast<IntrinsicInst>(V);
    if (Call ? isSameInWarp(*Call) : isWarpIndex(*V))
      return InstructionUniformity::AlwaysUniform;
    return varies(*V) ? InstructionUniformity::NeverUniform
                      : InstructionUniformity::Default;
  }

private:
  bool varies(const Value &V) const {
    if (const auto *Param = dyn_cast<Argument>(&V))
      return !isKernel(*Param->getParent()) && !UniformParams.contains(Param);
    if (const auto *Load = dyn_cast<LoadInst>(&V))
      return mayBeLocal(*Load->getPointerOperand());
    if (const auto *Call = dyn_cast<IntrinsicInst>(&V))
      return Intrinsic::isTargetIntrinsic(Call->getIntrinsicID())
                 ? !isSameInBlock(*Call)
                 : !Call->doesNotAccessMemory();
    return isa<CallBase, AtomicRMWInst, AtomicCmpXchgInst, VAArgInst>(V);
  }

  const DenseSet<const Value *> &UniformParams;
};

} // namespace

DenseSet<const Use *>
varyingOperands(Function &F, ArrayRef<Use *> Asked,
                const DenseSet<const Value *> &UniformParams) {
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([&] {
    return TargetIRAnalysis([&](const Function &) {
      return TargetTransformInfo(std::make_unique<const LaneSources>(
          F.getDataLayout(), UniformParams));
    });
  });
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return CycleAnalysis(); });
  Analyses.registerPass([] { return UniformityInfoAnalysis(); });
  auto &Uniformity = Analyses.getResult<UniformityInfoAnalysis>(F);
  DenseSet<const Use *> Varying;
  for (const Use *Operand : Asked)
    if (Uniformity.isDivergentUse(*Operand))
      Varying.insert(Operand);
  return Varying;
}

} // namespace nvptxopt
