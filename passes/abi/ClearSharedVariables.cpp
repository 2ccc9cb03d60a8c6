// Shared memory has no initial values: a block finds in it what an earlier one
// left. So each kernel that can reach a variable that must start as zero has
// its threads clear it together, and wait for each other.
//
//   @count = addrspace(3) global [64 x i32] zeroinitializer
// becomes
//   @count = addrspace(3) global [64 x i32] undef
//   define ptx_kernel void @k() {
//     call void @count$clear()
//     call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
//
// The kernels are found by walking from the variable to its users, and on to
// theirs. A function whose address is taken counts as used by every function
// that makes an indirect call.

#include "passes/nvvm/Kernels.h"
#include "passes/nvvm/SharedVariables.h"
#include "passes/nvvm/Variables.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Interfaces.h"
#include "passes/utils/Signature.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace nvptxopt {

using FunctionSet = SmallSetVector<Function *, 8>;

/// A kernel that is launched later has shared memory of its own, so the walk
/// ends at kernels.
static SmallVector<GlobalValue *>
symbolsReaching(GlobalVariable &Variable, const FunctionSet &IndirectCallers) {
  SmallSetVector<Constant *, 16> Reaching;
  Reaching.insert(&Variable);
  SmallVector<GlobalValue *> Symbols;
  bool SawFunctionPointer = false;
  for (unsigned Index = 0; Index < Reaching.size(); ++Index) {
    Constant *Used = Reaching[Index];
    if (auto *Symbol = dyn_cast<GlobalValue>(Used))
      Symbols.push_back(Symbol);
    auto *F = dyn_cast<Function>(Used);
    if (F && isKernel(*F))
      continue;
    for (User *Next : Used->users())
      if (auto *I = dyn_cast<Instruction>(Next))
        Reaching.insert(I->getFunction());
      else
        Reaching.insert(cast<Constant>(Next));
    if (F && !SawFunctionPointer && !all_of(F->uses(), isCalleeOfCall)) {
      SawFunctionPointer = true;
      Reaching.insert_range(IndirectCallers);
    }
  }
  return Symbols;
}

/// Whether another module's kernel could come to the variable by this symbol.
/// A discardable one is defined again by each module that uses it.
static bool isWayIn(const GlobalValue &Symbol, const PassOptions &Options) {
  if (Options.Link.RequireDefinitions)
    return false;
  if (const auto *F = dyn_cast<Function>(&Symbol))
    return !isKernel(*F) &&
           (!F->isDiscardableIfUnused() ||
            (Options.Link.Relocatable && F->hasAddressTaken()));
  const auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
  return !Symbol.isDiscardableIfUnused() &&
         (!Variable || !isCompilerMetadata(*Variable));
}

/// The thread's number in its block, and the number of threads.
static std::pair<Value *, Value *> linearThread(IRBuilderBase &Builder) {
  auto Read = [&](Intrinsic::ID Register) {
    return Builder.CreateIntrinsic(Register, {});
  };
  Value *Thread = Read(Intrinsic::nvvm_read_ptx_sreg_tid_x);
  Value *Threads = Read(Intrinsic::nvvm_read_ptx_sreg_ntid_x);
  for (auto [Position, Extent] :
       {std::pair(Intrinsic::nvvm_read_ptx_sreg_tid_y,
                  Intrinsic::nvvm_read_ptx_sreg_ntid_y),
        std::pair(Intrinsic::nvvm_read_ptx_sreg_tid_z,
                  Intrinsic::nvvm_read_ptx_sreg_ntid_z)}) {
    Thread =
        Builder.CreateAdd(Thread, Builder.CreateMul(Read(Position), Threads));
    Threads = Builder.CreateMul(Threads, Read(Extent));
  }
  return {Thread, Threads};
}

static std::string clearerName(const GlobalVariable &Variable) {
  return (Variable.getName() + "$clear").str();
}

/// A function in which each thread of a block clears its share.
static Function *createClearer(GlobalVariable &Variable) {
  LLVMContext &Types = Variable.getContext();
  uint64_t Bytes =
      Variable.getDataLayout().getTypeAllocSize(Variable.getValueType());
  Align Width =
      commonAlignment(std::min(declaredAlignment(Variable), Align(16)), Bytes);
  Function *Clearer =
      Function::Create(FunctionType::get(Type::getVoidTy(Types), false),
                       GlobalValue::InternalLinkage, clearerName(Variable),
                       Variable.getParent());
  Clearer->addFnAttr(Attribute::AlwaysInline);
  Clearer->setDoesNotThrow();
  BasicBlock *Entry = BasicBlock::Create(Types, "", Clearer);
  BasicBlock *Test = BasicBlock::Create(Types, "test", Clearer);
  BasicBlock *Clear = BasicBlock::Create(Types, "clear", Clearer);
  BasicBlock *Done = BasicBlock::Create(Types, "done", Clearer);

  IRBuilder<> Builder(Entry);
  auto [Thread, Threads] = linearThread(Builder);
  Builder.CreateBr(Test);
  Builder.SetInsertPoint(Test);
  PHINode *Index = Builder.CreatePHI(Thread->getType(), 2, "index");
  // check-nvptx refuses a variable that is anywhere near this bound.
  uint64_t Words = std::min<uint64_t>(Bytes / Width.value(), INT32_MAX);
  Builder.CreateCondBr(Builder.CreateICmpULT(Index, Builder.getInt32(Words)),
                       Clear, Done);
  Builder.SetInsertPoint(Clear);
  Type *Word = Builder.getIntNTy(8 * Width.value());
  Builder.CreateAlignedStore(Constant::getNullValue(Word),
                             Builder.CreateInBoundsGEP(Word, &Variable, Index),
                             Width);
  Index->addIncoming(Thread, Entry);
  Index->addIncoming(Builder.CreateAdd(Index, Threads), Clear);
  Builder.CreateBr(Test);
  Builder.SetInsertPoint(Done);
  Builder.CreateRetVoid();
  return Clearer;
}

static void clearOnEntry(Function &Kernel, ArrayRef<Function *> Clearers) {
  BasicBlock &Entry = Kernel.getEntryBlock();
  IRBuilder<> Builder(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  if (DISubprogram *Scope = Kernel.getSubprogram())
    Builder.SetCurrentDebugLocation(
        DILocation::get(Kernel.getContext(), 0, 0, Scope));
  // Inlining splits the block, which would make a later alloca a dynamic one.
  for (Instruction &I :
       make_early_inc_range(make_range(Builder.GetInsertPoint(), Entry.end())))
    if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && Slot->isStaticAlloca())
      Slot->moveBefore(Builder.GetInsertPoint());
  for (Function *Clearer : Clearers)
    Builder.CreateCall(Clearer);
  Builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                          {Builder.getInt32(0)});
  Kernel.removeFnAttr(Attribute::Memory);
  Kernel.removeFnAttr(Attribute::NoSync);
  Kernel.setConvergent();
}

namespace {

class Clearing {
public:
  Clearing(Module &M, PassContext &Context) : Context(Context) {
    for (CallBase *Call : realCalls(M))
      if (!isa<Function>(Call->getCalledOperand()))
        IndirectCallers.insert(Call->getFunction());
  }

  bool add(GlobalVariable &Variable);
  void editKernels() const {
    for (const auto &[Kernel, Own] : Clearers)
      clearOnEntry(*Kernel, Own);
  }

private:
  PassContext &Context;
  FunctionSet IndirectCallers;
  MapVector<Function *, SmallVector<Function *>> Clearers;
};

} // namespace

bool Clearing::add(GlobalVariable &Variable) {
  const PassOptions &Options = Context.options();
  SmallVector<GlobalValue *> Reaching =
      symbolsReaching(Variable, IndirectCallers);
  // A visible variable keeps its value in IR output, for the modules that are
  // linked to it before the next run.
  bool KeepsValue = !Options.WritesPtx && isWayIn(Variable, Options);
  const auto *WayIn = find_if(Reaching, [&](const GlobalValue *Symbol) {
    return isWayIn(*Symbol, Options) && (Symbol != &Variable || !KeepsValue);
  });
  if (WayIn != Reaching.end())
    Context.error(Variable,
                  "shared variable " + describe(Variable) +
                      " must start as zero, but another module's kernel could "
                      "reach it through " +
                      describe(**WayIn) +
                      " and would not clear it; make that internal, or clear "
                      "the variable in each kernel and declare it without a "
                      "value");

  // An earlier run has left this function if the variable kept its value.
  Function *Clearer = Variable.getParent()->getFunction(clearerName(Variable));
  SmallPtrSet<Function *, 8> Done;
  if (is_contained(Reaching, Clearer))
    for (CallBase *Call : directCallsTo(*Clearer))
      Done.insert(Call->getFunction());
  else
    Clearer = nullptr;

  bool Changed = !KeepsValue;
  for (GlobalValue *Symbol : Reaching)
    if (auto *Kernel = dyn_cast<Function>(Symbol);
        Kernel && isKernel(*Kernel) && !Done.contains(Kernel)) {
      Context.remark(*Kernel, "clears " + describe(Variable) + " on entry");
      if (!Clearer)
        Clearer = createClearer(Variable);
      Clearers[Kernel].push_back(Clearer);
      Variable.setConstant(false);
      Changed = true;
    }
  if (!KeepsValue)
    forgetInitialValue(Variable);
  return Changed;
}

bool clearSharedVariables(Module &M, PassContext &Context) {
  SmallVector<GlobalVariable *> Zeroed;
  for (GlobalVariable &Variable : M.globals())
    if (sharedStartOf(Variable) == SharedStart::Zero)
      Zeroed.push_back(&Variable);
  if (Zeroed.empty())
    return false;
  Clearing Plan(M, Context);
  bool Changed = false;
  for (GlobalVariable *Variable : Zeroed)
    Changed |= Plan.add(*Variable);
  Plan.editKernels();
  return Changed;
}

} // namespace nvptxopt
