// A texture, surface or sampler variable has no address in PTX, only a 64-bit
// handle. The back end can take it in one way:
// llvm.nvvm.texsurf.handle.internal on the bare variable. So this pass turns
// each read into that call, and a choice among addresses into a choice among
// handles:
//
//   %p = select i1 %c, ptr addrspace(1) @a, ptr addrspace(1) @b
//   %h = load i64, ptr addrspace(1) %p
// becomes
//   %a = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @a)
//   %b = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @b)
//   %h = select i1 %c, i64 %a, i64 %b

#include "passes/frontend/annotations/Sources.h"
#include "passes/frontend/handles/HandleReads.h"
#include "passes/frontend/handles/Handles.h"
#include "passes/frontend/handles/OpenClHandles.h"
#include "passes/nvvm/Kernels.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace nvptxopt {

static StringRef misuseOf(const Use &Address) {
  const User *Consumer = Address.getUser();
  if (isa<AtomicRMWInst, AtomicCmpXchgInst, StoreInst>(Consumer))
    return Address.getOperandNo() == unsigned(isa<StoreInst>(Consumer))
               ? "is written"
               : "has its address stored in memory";
  if (isa<MemIntrinsic>(Consumer) && Address.getOperandNo() == 0)
    return "is written";
  if (isa<LoadInst, MemTransferInst, GEPOperator>(Consumer))
    return "is accessed as something other than one 64-bit value";
  if (isa<CallBase>(Consumer))
    return "has its address passed to a function that cannot be inlined";
  if (isa<ConstantAggregate, GlobalVariable>(Consumer))
    return "has its address in an initialiser";
  return "has its address used as a value";
}

/// A constant expression is reported where an instruction or variable uses it.
static const Value &placeOf(const User &Consumer) {
  const User *Place = &Consumer;
  while (!isa<Instruction, GlobalValue>(Place)) {
    auto Live = find_if(Place->users(), [](const User *Next) {
      const auto *Nested = dyn_cast<Constant>(Next);
      return !Nested || isa<GlobalValue>(Nested) || Nested->isConstantUsed();
    });
    Place = *Live;
  }
  return *Place;
}

static bool reportMisuse(const HandleAddresses &Addresses,
                         const Annotations &Known, PassContext &Context) {
  for (const Use *Address : Addresses.Others) {
    const GlobalVariable &Variable = *Addresses.Pointers.lookup(*Address);
    Context.error(placeOf(*Address->getUser()),
                  "the " + keyOf(Known.roleOf(Variable)) + " " +
                      describe(Variable) + " " + misuseOf(*Address) +
                      "; it is not memory, so device code can only read its "
                      "handle and pass that on");
  }
  return !Addresses.Others.empty();
}

static void reportStrayAddress(const CallInst &Call, const Value &Address,
                               PassContext &Context) {
  if (isa<GlobalVariable>(Address))
    Context.error(Call, "the handle of " + describe(Address) +
                            " is taken, but nothing says what it is; add "
                            "--texture=" +
                            Address.getName() +
                            " or --surface=" + Address.getName());
  else
    Context.error(Call, "llvm.nvvm.texsurf.handle needs a texture, surface or "
                        "sampler variable, but gets " +
                            describe(Address));
}

static bool reportStrayHandleCalls(Module &M, const HandleAddresses &Addresses,
                                   PassContext &Context) {
  bool Found = false;
  SmallPtrSet<Value *, 16> Seen;
  for (CallInst *Call : handleCalls(M)) {
    Value *Address = addressInHandleCall(*Call);
    SmallVector<Value *> Origins{Address->stripPointerCasts()};
    if (Addresses.Pointers.contains(Address)) {
      Origins = originsOf(*Address, Seen);
      erase_if(Origins, [&](Value *Origin) {
        return isa<ConstantData>(Origin) || Addresses.Pointers.contains(Origin);
      });
    }
    for (const Value *Stray : Origins)
      reportStrayAddress(*Call, *Stray, Context);
    Found |= !Origins.empty();
  }
  return Found;
}

/// Only final PTX is sure to fail; IR can still be given another triple.
static void reportCudaSampler(const GlobalVariable &Sampler,
                              PassContext &Context) {
  std::string Problem =
      "ptxas accepts the sampler variable " + describe(Sampler) +
      " only with OpenCL's driver interface; use -mtriple=nvptx64-nvidia-nvcl, "
      "or a texture that carries its own sampling state";
  if (Context.options().Link.RequireDefinitions)
    Context.error(Sampler, Problem);
  else
    Context.warning(Sampler, Problem);
}

static bool removeUnusedMetadataForm(Module &M) {
  bool Changed = false;
  for (Function &F : make_early_inc_range(M))
    if (F.getIntrinsicID() == Intrinsic::nvvm_texsurf_handle && F.use_empty()) {
      F.eraseFromParent();
      Changed = true;
    }
  return Changed;
}

bool substituteTexSurfHandles(Module &M, PassContext &Context) {
  Annotations &Known = Context.annotations();
  bool Changed = inferRolesFromUse(M, Known, Context);
  if (!usesCudaInterface(M))
    Changed |= declareConstantSamplers(M, Known, Context);

  SmallVector<GlobalVariable *> Variables;
  for (GlobalVariable &Variable : M.globals()) {
    if (Known.isHandle(Variable))
      Variables.push_back(&Variable);
    if (Known.roleOf(Variable) == Role::Sampler && usesCudaInterface(M))
      reportCudaSampler(Variable, Context);
  }

  HandleAddresses Addresses = traceAddresses(Variables);
  while (exposeReads(Addresses, Context)) {
    Addresses = traceAddresses(Variables);
    Changed = true;
  }
  bool Misused = reportMisuse(Addresses, Known, Context);
  if (reportStrayHandleCalls(M, Addresses, Context) || Misused)
    return Changed;

  if (!Variables.empty()) {
    Changed |= replaceReads(Addresses, Context);
    Changed |= removeUnusedMetadataForm(M);
  }
  if (!usesCudaInterface(M)) {
    Changed |= exposeHandleSources(M, Context);
    Changed |= nameSourceInEachFetch(M, Context);
  }
  return Changed;
}

} // namespace nvptxopt
