// Address-space inference lets a constant pointer join any space:
//
//   %p = select i1 %found, ptr %in.shared, ptr null
//
// becomes a select of shared pointers, and null is converted to that space and
// back. In PTX the result is the start of the shared window, and not null. The
// same pass crashes where a pointer is made of constants alone. In both cases
// the constant is frozen, which hides it until the next clean-up folds it
// again.
//
// A pointer that is only dereferenced is never null then, and a global address
// is also a generic one, so those are still inferred.

#include "passes/analysis/Addresses.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/workarounds/InferenceFaults.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace nvptxopt {

using ValueSet = SetVector<Value *>;

static bool isGenericPointer(const Value &V) {
  return V.getType()->isPtrOrPtrVectorTy() &&
         addressSpaceOf(V) == NVPTXAS::ADDRESS_SPACE_GENERIC;
}

/// Whether the inference gives this the space of its pointer operands.
static bool inheritsSpace(const Value &V) {
  return isa<PHINode, SelectInst, GetElementPtrInst, BitCastInst>(V) &&
         isGenericPointer(V);
}

/// Null for anything but a cast from a specific space, with offsets.
static const Operator *castBehind(const Value *V) {
  while (isa<ConstantExpr>(V) && isa<GEPOperator>(V))
    V = cast<GEPOperator>(V)->getPointerOperand();
  return dyn_cast<AddrSpaceCastOperator>(V);
}

static bool isSpacelessConstant(const Value &V) {
  return isa<Constant>(V) && isGenericPointer(V) && !castBehind(&V);
}

/// Whether the inference knows this to lie in a window of the generic space.
static bool isWindowed(const Value &V) {
  if (const Operator *Cast = castBehind(&V))
    return addressSpaceOf(*Cast->getOperand(0)) !=
           NVPTXAS::ADDRESS_SPACE_GLOBAL;
  const auto *Param = dyn_cast<Argument>(&V);
  return isa<AllocaInst>(V) || (Param && Param->hasByValAttr());
}

static void addUsers(ValueSet &Pointers) {
  for (size_t Next = 0; Next < Pointers.size(); ++Next)
    for (User *By : Pointers[Next]->users())
      if (inheritsSpace(*By))
        Pointers.insert(By);
}

static void addOperands(ValueSet &Pointers) {
  for (size_t Next = 0; Next < Pointers.size(); ++Next)
    for (Value *Operand : cast<Instruction>(Pointers[Next])->operand_values())
      if (inheritsSpace(*Operand))
        Pointers.insert(Operand);
}

namespace {

/// What is true of the instructions that inherit their space.
struct PointerFacts {
  explicit PointerFacts(Function &F);

  /// Some operand, at any depth, is not a constant without a space.
  ValueSet HasSource;
  /// Some such operand lies in a window.
  ValueSet MayBeWindowed;
  /// The address is used, at any depth, for more than reaching memory.
  ValueSet IsObserved;
};

} // namespace

PointerFacts::PointerFacts(Function &F) {
  // An assumption can put any pointer in a window.
  bool HasAssumptions = any_of(instructions(F), [](const Instruction &I) {
    const auto *Test =
        isa<AssumeInst>(I) ? dyn_cast<IntrinsicInst>(I.getOperand(0)) : nullptr;
    return Test && Test->getCalledFunction()->getName().contains("isspacep");
  });
  for (Instruction &I : instructions(F))
    for (Use &Operand : I.operands()) {
      if (!isGenericPointer(*Operand))
        continue;
      if (!inheritsSpace(I)) {
        if (inheritsSpace(*Operand) && !is_contained(addressesOf(I), &Operand))
          IsObserved.insert(Operand);
      } else if (!inheritsSpace(*Operand) && !isSpacelessConstant(*Operand)) {
        HasSource.insert(&I);
        if (HasAssumptions || isWindowed(*Operand))
          MayBeWindowed.insert(&I);
      }
    }
  addUsers(HasSource);
  addUsers(MayBeWindowed);
  addOperands(IsObserved);
}

static bool mustHide(const Use &Operand, const PointerFacts &Facts,
                     const PassOptions &Options) {
  auto *I = cast<Instruction>(Operand.getUser());
  if (inheritsSpace(*I) && !Facts.HasSource.contains(I))
    return isWorkaroundOn(Options, "constant-only-pointers");
  if (isa<UndefValue>(Operand) ||
      !isWorkaroundOn(Options, "null-in-specific-space"))
    return false;
  if (isa<ICmpInst>(I)) {
    Value *Other = I->getOperand(1 - Operand.getOperandNo());
    return isWindowed(*Other) || Facts.MayBeWindowed.contains(Other);
  }
  return Facts.MayBeWindowed.contains(I) &&
         (Facts.IsObserved.contains(I) ||
          !cast<Constant>(Operand)->isNullValue());
}

bool hideConstantPointers(Function &F, const PassOptions &Options) {
  SmallVector<Use *> Constants;
  for (Instruction &I : instructions(F))
    if (inheritsSpace(I) || isa<ICmpInst>(I))
      for (Use &Operand : I.operands())
        if (isSpacelessConstant(*Operand))
          Constants.push_back(&Operand);
  if (Constants.empty())
    return false;

  PointerFacts Facts(F);
  // A phi must get one value for each block, so each constant is frozen once.
  DenseMap<Value *, Value *> Frozen;
  for (Use *Operand : Constants)
    if (mustHide(*Operand, Facts, Options)) {
      Value *&Hidden = Frozen[Operand->get()];
      if (!Hidden)
        Hidden = new FreezeInst(*Operand, "",
                                F.front().getFirstNonPHIOrDbgOrAlloca());
      Operand->set(Hidden);
    }
  return !Frozen.empty();
}

} // namespace nvptxopt
