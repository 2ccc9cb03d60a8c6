// The sizes of constant memory and of static shared memory.

#include "passes/nvvm/Kernels.h"
#include "passes/nvvm/Variables.h"
#include "passes/verify/Checks.h"
#include "passes/verify/LiveCode.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace nvptxopt {

static uint64_t bytesIn(unsigned Space, const GlobalVariable &Variable) {
  if (Variable.isDeclarationForLinker() || isCompilerMetadata(Variable) ||
      Variable.getAddressSpace() != Space)
    return 0;
  return Variable.getDataLayout()
      .getTypeAllocSize(Variable.getValueType())
      .getKnownMinValue();
}

static uint64_t bytesIn(unsigned Space, const Module &M) {
  uint64_t Bytes = 0;
  for (const GlobalVariable &Variable : M.globals())
    if (!Variable.hasPrivateLinkage() || !Variable.use_empty())
      Bytes += bytesIn(Space, Variable);
  return Bytes;
}

/// ptxas allows more than 48 KiB only on architecture-specific targets.
static uint64_t mostStaticShared(const GpuTarget &Target) {
  if (!StringRef(Target.Cpu).ends_with("a"))
    return 48 << 10;
  return Target.sm() >= 120 ? 99 << 10 : 227 << 10;
}

/// Where the variables end. ptxas lays them out in the order of the text.
static uint64_t sharedBytesOf(ArrayRef<const GlobalVariable *> Variables) {
  uint64_t End = 0;
  for (const GlobalVariable *Variable : Variables)
    End = alignTo(End, declaredAlignment(*Variable)) +
          bytesIn(ADDRESS_SPACE_SHARED, *Variable);
  return End;
}

static void checkSharedLimit(const Module &M, PassContext &Context) {
  SmallVector<const GlobalVariable *> All;
  DenseMap<const GlobalValue *, unsigned> Positions;
  for (const GlobalVariable &Variable : M.globals())
    if (bytesIn(ADDRESS_SPACE_SHARED, Variable)) {
      Positions[&Variable] = All.size();
      All.push_back(&Variable);
    }
  uint64_t Most = mostStaticShared(Context.target());
  if (sharedBytesOf(All) <= Most)
    return;
  for (const Function &F : M) {
    if (!isKernel(F))
      continue;
    ReachedSymbols Used;
    Used.addRoot(F);
    SmallVector<const GlobalVariable *> Own;
    for (const ReachedSymbols::Entry &Each : Used.entries())
      if (Positions.contains(Each.Symbol))
        Own.push_back(cast<GlobalVariable>(Each.Symbol));
    sort(Own, [&](const GlobalValue *A, const GlobalValue *B) {
      return Positions.at(A) < Positions.at(B);
    });
    if (uint64_t Bytes = sharedBytesOf(Own); Bytes > Most)
      Context.error(F, "shared variables take " + Twine(Bytes) +
                           " bytes, and ptxas allows " + Twine(Most) + " on " +
                           Context.target().Cpu +
                           "; use dynamic shared memory");
  }
}

void checkMemoryLimits(const Module &M, PassContext &Context) {
  if (uint64_t Bytes = bytesIn(ADDRESS_SPACE_CONST, M);
      Bytes > ConstantBankBytes)
    Context.error("constant variables take " + Twine(Bytes) +
                  " bytes, and the GPU has " + Twine(ConstantBankBytes) +
                  "; move some to global memory");
  checkSharedLimit(M, Context);
}

} // namespace nvptxopt
