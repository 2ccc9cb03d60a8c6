// Offset 0 is a usable address in shared memory, and often the first
// variable's. So `icmp eq ptr addrspace(3) %p, null` is true for a pointer to
// that variable, which a frontend that means "no object" does not expect. This
// pass keeps everything that may reach such a comparison off offset 0.
//
//   @tile = addrspace(3) global [64 x i32] undef, align 4
// becomes this, whose second field takes the place of the old variable:
//   @tile = addrspace(3) global <{ [4 x i8], [64 x i32] }> undef, align 4
//
// The layout of variables is ptxas's choice, so each gets its own padding.
// Dynamic shared memory follows the variables, so it is enough that there is
// one.

#include "passes/abi/NullTests.h"
#include "passes/nvvm/Variables.h"
#include "passes/support/PassContext.h"
#include "passes/utils/AssemblyWords.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace nvptxopt {

static constexpr unsigned Shared = NVPTXAS::ADDRESS_SPACE_SHARED;
static constexpr StringLiteral GuardName = "shared$first";

static bool isDynamic(const GlobalVariable &Variable) {
  return Variable.isDeclaration() ||
         Variable.getDataLayout()
             .getTypeAllocSize(Variable.getValueType())
             .isZero();
}

static Constant *secondFieldOf(GlobalVariable &Padded) {
  Type *Index = Type::getInt32Ty(Padded.getContext());
  return ConstantExpr::getInBoundsGetElementPtr(
      Padded.getValueType(), &Padded,
      ArrayRef<Constant *>{ConstantInt::get(Index, 0),
                           ConstantInt::get(Index, 1)});
}

static bool isPadded(GlobalVariable &Variable) {
  auto *Fields = dyn_cast<StructType>(Variable.getValueType());
  return Fields && Fields->isPacked() && Fields->getNumElements() == 2 &&
         Variable.hasOneUse() &&
         Variable.user_back() == secondFieldOf(Variable);
}

static bool pad(GlobalVariable &Variable, const StringSet<> &AssemblyWords,
                PassContext &Context) {
  // Any other initial value is reported by check-nvptx.
  if (isDynamic(Variable) || isPadded(Variable) ||
      !isa<UndefValue>(Variable.getInitializer()))
    return false;
  // Assembly would find the padding under the variable's name.
  if (AssemblyWords.contains(Variable.getName())) {
    Context.error(Variable,
                  "assembly mentions " + describe(Variable) +
                      ", which must be moved because a shared pointer is "
                      "compared with plain null; pass it as an operand, or "
                      "compare with 'addrspacecast (ptr null to ptr "
                      "addrspace(3))'");
    return false;
  }
  Align Alignment =
      std::max(declaredAlignment(Variable),
               Variable.getPointerAlignment(Variable.getDataLayout()));
  Context.remark(Variable,
                 describe(Variable) + " gets " + Twine(Alignment.value()) +
                     " bytes in front, so that its address is not null");
  LLVMContext &Types = Variable.getContext();
  auto *Fields = StructType::get(
      Types,
      {ArrayType::get(Type::getInt8Ty(Types), Alignment.value()),
       Variable.getValueType()},
      /*isPacked=*/true);
  auto *Padded =
      new GlobalVariable(*Variable.getParent(), Fields, Variable.isConstant(),
                         Variable.getLinkage(), UndefValue::get(Fields), "",
                         &Variable, GlobalValue::NotThreadLocal, Shared);
  Padded->copyAttributesFrom(&Variable);
  Padded->copyMetadata(&Variable, Alignment.value());
  Padded->setAlignment(Alignment);
  Padded->takeName(&Variable);
  // Lists such as llvm.used must name a whole variable.
  removeFromUsedLists(*Variable.getParent(),
                      [&](Constant *Listed) { return Listed == &Variable; });
  Variable.replaceAllUsesWith(secondFieldOf(*Padded));
  Variable.eraseFromParent();
  return true;
}

/// Makes every kernel that runs `F` have a variable.
static bool useGuard(Function &F, PassContext &Context) {
  Module &M = *F.getParent();
  BasicBlock &Entry = F.getEntryBlock();
  GlobalVariable *Guard = M.getNamedGlobal(GuardName);
  if (Guard && any_of(Entry, [&](const Instruction &I) {
        return getLoadStorePointerOperand(&I) == Guard;
      }))
    return false;
  IRBuilder<> Builder(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  Type *Byte = Builder.getInt8Ty();
  if (!Guard)
    Guard = new GlobalVariable(M, Byte, /*isConstant=*/false,
                               GlobalValue::InternalLinkage,
                               UndefValue::get(Byte), GuardName, nullptr,
                               GlobalValue::NotThreadLocal, Shared);
  Context.remark(F, "reserves a byte, so that the address of dynamic shared "
                    "memory is not null");
  Builder.CreateLoad(Byte, Guard, /*isVolatile=*/true);
  return true;
}

namespace {

/// What the comparisons of a module may see.
struct Tested {
  SmallSetVector<GlobalVariable *, 8> Variables;
  SmallSetVector<Function *, 8> SeeDynamicMemory;
  /// A comparison of a pointer that may point anywhere.
  const Instruction *Untraced = nullptr;

  void add(Instruction &Test, Value &Pointer) {
    Value *Object = getUnderlyingObject(&Pointer);
    auto *Variable = dyn_cast<GlobalVariable>(Object);
    if (isa<ConstantData>(Object))
      return;
    if (!Variable || Variable->getAddressSpace() != Shared)
      Untraced = &Test;
    else if (!isDynamic(*Variable))
      return void(Variables.insert(Variable));
    SeeDynamicMemory.insert(Test.getFunction());
  }
};

} // namespace

bool reserveSharedNull(Module &M, PassContext &Context) {
  Tested Seen;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (Value *Pointer = pointerTestedForNull(I, Shared))
        Seen.add(I, *Pointer);
  if (Seen.Untraced)
    for (GlobalVariable &Variable : M.globals())
      if (Variable.getAddressSpace() == Shared && !Variable.use_empty() &&
          Variable.getName() != GuardName)
        Seen.Variables.insert(&Variable);

  // Other modules' variables are out of reach, and they expect ours unpadded.
  const PassOptions &Options = Context.options();
  bool IsWhole = Options.Link.RequireDefinitions;
  bool IsLastChance = Options.WritesPtx && Options.Link.Relocatable;
  const char *Why =
      " is compared with plain null, which is the usable offset 0; with "
      "--relocatable, compare with 'addrspacecast (ptr null to ptr "
      "addrspace(3))'";
  if (Seen.Untraced && IsLastChance) {
    Context.error(*Seen.Untraced, Twine("a shared pointer") + Why);
    return false;
  }
  bool Changed = false;
  StringSet<> Words =
      Seen.Variables.empty() ? StringSet<>() : wordsInAssembly(M);
  for (GlobalVariable *Variable : Seen.Variables)
    if (IsWhole || Variable->hasLocalLinkage())
      Changed |= pad(*Variable, Words, Context);
    else if (IsLastChance)
      Context.error(*Variable, "the address of " + describe(*Variable) + Why);
  for (Function *F : Seen.SeeDynamicMemory)
    Changed |= useGuard(*F, Context);
  return Changed;
}

} // namespace nvptxopt
