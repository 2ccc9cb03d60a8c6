// The constant bank, which holds kernel parameters and __constant__ data,
// serves one address at a time: a warp whose lanes read different entries of a
// table takes up to 32 turns. A generic or global load of the same bytes goes
// through L1, which serves all lanes at once.
//
//   %e = getelementptr float, ptr addrspace(4) @table, i32 %tid    ; before
//
//   %t = call ptr @llvm.strip.invariant.group(                     ; after
//       ptr addrspacecast (ptr addrspace(4) @table to ptr))
//   %e = getelementptr float, ptr %t, i32 %tid
//
// The intrinsic keeps the back end from inferring the space again. A table that
// only this module can name is read from a copy in global memory instead.
//
// The pass first finds the reads of the bank and the functions that lead to
// them. It then runs uniformity analysis top-down, so that a callee's parameter
// is as uniform as its arguments, and rewrites the reads with divergent
// addresses. The rest stay in the bank.

#include "passes/analysis/Addresses.h"
#include "passes/analysis/LaneVariance.h"
#include "passes/memory/GlobalTables.h"
#include "passes/memory/ParamAccess.h"
#include "passes/memory/PointerRebuilder.h"
#include "passes/memory/Specialization.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/nvvm/Kernels.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Signature.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace nvptxopt {
namespace {

/// A read that the back end would send to the constant bank.
struct BankRead {
  Use *Address;
  /// The kernel parameters that it may read.
  SmallVector<Argument *, 1> Params = {};
  bool MayReadConstant = false;
};

class Router {
public:
  Router(Module &M, PassContext &Context)
      : Context(Context), Order(M),
        ConstantsHaveAddress(canAddressConstants(M, Context.options())) {}
  bool run();

private:
  void findUniformParams(Function &F);
  const char *obstacleTo(const BankRead &Read);
  bool route(Function &F, ArrayRef<BankRead> Reads);

  PassContext &Context;
  CallOrder Order;
  const bool ConstantsHaveAddress;
  PointerWalker Walker;
  GlobalTables Tables;
  DenseMap<const Argument *, bool> IsCopied;
  /// The functions that have such reads, or call one that does.
  DenseSet<const Function *> Relevant;
  DenseSet<const Use *> UniformArguments;
  DenseSet<const Value *> UniformParams;
};

} // namespace

/// Whether the back end can trace the address to the constant bank and nowhere
/// else. Its roots are noted in `Read`.
static bool traceToBank(BankRead &Read) {
  constexpr unsigned MaxSteps = 64;
  SmallVector<Value *> Pending = {Read.Address->get()};
  SmallPtrSet<Value *, 8> Seen;
  while (!Pending.empty()) {
    Value *Pointer = Pending.pop_back_val();
    if (!Pointer->getType()->isPointerTy() || isa<UndefValue>(Pointer) ||
        !Seen.insert(Pointer).second)
      continue;
    bool IsConstant =
        Pointer->getType()->getPointerAddressSpace() == ADDRESS_SPACE_CONST;
    auto *Param = dyn_cast<Argument>(Pointer);
    if (Seen.size() > MaxSteps || isa<InvokeInst, CallBrInst>(Pointer))
      return false;
    if (isa<GEPOperator, PHINode, SelectInst>(Pointer) ||
        (isa<AddrSpaceCastOperator>(Pointer) && !IsConstant))
      append_range(Pending, cast<User>(Pointer)->operand_values());
    else if (Param && isPlainByval(*Param) && isKernel(*Param->getParent()))
      Read.Params.push_back(Param);
    else if (IsConstant)
      Read.MayReadConstant = true;
    else
      return false;
  }
  return true;
}

/// The plain reads of the constant bank in `F` whose address is not fixed.
static SmallVector<BankRead> bankReadsOf(Function &F) {
  SmallVector<BankRead> Reads;
  for (Instruction &I : instructions(F)) {
    if (!isa<LoadInst, MemTransferInst>(I) || I.isVolatile() || I.isAtomic())
      continue;
    BankRead Read = {addressesOf(I).back()};
    Value *Base = Read.Address->get()->stripInBoundsConstantOffsets();
    if (isa<Constant>(Base) || (isa<Argument>(Base) && isKernel(F)))
      continue;
    if (traceToBank(Read))
      Reads.push_back(std::move(Read));
  }
  return Reads;
}

void Router::findUniformParams(Function &F) {
  SmallVector<CallBase *> Calls = directCallsTo(F);
  if (!F.hasLocalLinkage() || !hasOnlyCalls(F, Calls.size()))
    return;
  for (Argument &Param : F.args())
    if (all_of(Calls, [&](CallBase *Call) {
          return Call->getCalledFunction() == &F &&
                 UniformArguments.contains(
                     &Call->getArgOperandUse(Param.getArgNo()));
        }))
      UniformParams.insert(&Param);
}

/// Why `Read` cannot have a generic address, or null.
const char *Router::obstacleTo(const BankRead &Read) {
  if (Read.MayReadConstant && !ConstantsHaveAddress)
    return "a kernel that takes a pointer to constant memory is in the module, "
           "or may be linked to it";
  if (Read.Params.empty())
    return nullptr;
  if (!canAddressParams(Context.target()))
    return "the address of a parameter needs sm_70 and PTX 7.7";
  for (Argument *Param : Read.Params) {
    auto [Entry, IsNew] = IsCopied.try_emplace(Param);
    if (IsNew)
      Entry->second =
          reasonToCopy(*Param, Walker.usesOf(*Param), Context.target());
    if (Entry->second)
      return "the parameter needs a local copy";
  }
  return nullptr;
}

static Value *hiddenGeneric(IRBuilderBase &Builder, Value &Root) {
  // A callee's pointer was generic until its space was proved.
  auto *Cast = dyn_cast<AddrSpaceCastInst>(&Root);
  Value *Generic = Cast && Cast->getSrcAddressSpace() == ADDRESS_SPACE_GENERIC
                       ? Cast->getPointerOperand()
                       : Builder.CreateAddrSpaceCast(&Root, Builder.getPtrTy());
  return hideOrigin(Builder, *Generic);
}

bool Router::route(Function &F, ArrayRef<BankRead> Reads) {
  SmallVector<Use *> Asked(map_range(Reads, std::mem_fn(&BankRead::Address)));
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Relevant.contains(Call->getCalledFunction()))
      append_range(Asked, make_pointer_range(Call->args()));
  findUniformParams(F);
  DenseSet<const Use *> Varying = varyingOperands(F, Asked, UniformParams);
  for (Use *Operand : drop_begin(Asked, Reads.size()))
    if (!Varying.contains(Operand))
      UniformArguments.insert(Operand);

  PointerRebuilder Global(F, ADDRESS_SPACE_GLOBAL,
                          [&](IRBuilderBase &Builder, Value &Root) {
                            return Tables.addressOf(Builder, Root);
                          });
  auto IsPrivateTable = [&](Value *Root) {
    return GlobalTables::canCopy(*Root, F.getDataLayout());
  };
  bool ReadsGlobalCopy = false;
  SmallVector<Use *> Routed;
  SmallSetVector<Argument *, 2> Params;
  for (const BankRead &Read : Reads) {
    if (!Varying.contains(Read.Address))
      continue;
    User &I = *Read.Address->getUser();
    if (all_of(Global.rootsOf(**Read.Address), IsPrivateTable)) {
      Context.remark(I, "the address may differ by lane, so the table is read "
                        "from global memory");
      Global.rebuild(*Read.Address);
      ReadsGlobalCopy = true;
      continue;
    }
    if (const char *Obstacle = obstacleTo(Read)) {
      Context.missed(I, Twine("a read whose address may differ by lane is not "
                              "made generic: ") +
                            Obstacle);
      continue;
    }
    Context.remark(I, "the address may differ by lane, so the read is generic");
    Routed.push_back(Read.Address);
    Params.insert_range(Read.Params);
  }
  Global.finish();

  PointerRebuilder Generic(F, ADDRESS_SPACE_GENERIC, hiddenGeneric);
  for (Use *Address : Routed)
    Generic.rebuild(*Address);
  Generic.finish();
  for (Argument *Param : Params)
    keepInPlace(*Param, Walker, Context.target());
  return ReadsGlobalCopy || !Routed.empty();
}

bool Router::run() {
  DenseMap<const Function *, SmallVector<BankRead>> Reads;
  for (Function *F : Order.calleesFirst()) {
    Reads[F] = bankReadsOf(*F);
    if (!Reads[F].empty())
      Relevant.insert(F);
    if (Relevant.contains(F))
      for (CallBase *Call : directCallsTo(*F))
        Relevant.insert(Call->getFunction());
  }
  bool Changed = false;
  for (Function *F : reverse(Order.calleesFirst()))
    if (Relevant.contains(F))
      Changed |= route(*F, Reads[F]);
  Tables.eraseUnused();
  return Changed;
}

/// Lets the back end infer the constant space again for reads that an earlier
/// run made generic, in IR that has since been linked to a kernel which rules
/// that out.
static bool revealConstants(Module &M) {
  bool Changed = false;
  for (Function &F : M)
    if (F.getIntrinsicID() == Intrinsic::strip_invariant_group)
      for (CallBase *Hidden : directCallsTo(F))
        if (isInConstantSpace(*getUnderlyingObject(Hidden))) {
          Hidden->replaceAllUsesWith(Hidden->getArgOperand(0));
          Hidden->eraseFromParent();
          Changed = true;
        }
  return Changed;
}

bool routeConstantReads(Module &M, PassContext &Context) {
  bool Changed =
      !canAddressConstants(M, Context.options()) && revealConstants(M);
  if (Context.options().PerLaneGenericLoads)
    Changed |= Router(M, Context).run();
  return Changed;
}

} // namespace nvptxopt
