#include "passes/frontend/dialect/ConstantSpace.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

namespace nvptxopt {
namespace {

constexpr unsigned ZigSpace = 2;
constexpr unsigned ConstSpace = NVPTXAS::ADDRESS_SPACE_CONST;

/// Tells which types hold a pointer into one address space.
class SpaceFinder {
public:
  explicit SpaceFinder(unsigned Space) : Space(Space) {}

  bool isIn(Type *T) {
    if (T->isPointerTy())
      return T->getPointerAddressSpace() == Space;
    if (T->getNumContainedTypes() == 0 || T->isTargetExtTy())
      return false;
    if (auto Known = Found.find(T); Known != Found.end())
      return Known->second;
    bool Result = any_of(T->subtypes(), [&](Type *Part) { return isIn(Part); });
    return Found[T] = Result;
  }

  bool isInSymbols(const Module &M) {
    return any_of(M.global_values(), [&](const GlobalValue &Symbol) {
      return isIn(Symbol.getType()) || isIn(Symbol.getValueType());
    });
  }

  bool isInBodies(const Module &M) {
    auto Holds = [&](const Value *V) { return isIn(V->getType()); };
    return any_of(M, [&](const Function &F) {
      return any_of(instructions(F), [&](const Instruction &I) {
        return Holds(&I) || any_of(I.operands(), Holds);
      });
    });
  }

private:
  unsigned Space;
  DenseMap<Type *, bool> Found;
};

class Retyper : public ValueMapTypeRemapper {
public:
  Type *remapType(Type *T) override {
    if (!Affected.isIn(T))
      return T;
    if (Type *Known = Mapped.lookup(T))
      return Known;
    Type *New = rebuild(T);
    return Mapped[T] = New;
  }

private:
  Type *rebuild(Type *T) {
    if (T->isPointerTy())
      return PointerType::get(T->getContext(), ConstSpace);
    SmallVector<Type *> Parts;
    for (Type *Part : T->subtypes())
      Parts.push_back(remapType(Part));
    if (auto *Array = dyn_cast<ArrayType>(T))
      return ArrayType::get(Parts[0], Array->getNumElements());
    if (auto *Vector = dyn_cast<VectorType>(T))
      return VectorType::get(Parts[0], Vector->getElementCount());
    if (auto *Signature = dyn_cast<FunctionType>(T))
      return FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(),
                               Signature->isVarArg());
    auto *Struct = cast<StructType>(T);
    if (Struct->isLiteral())
      return StructType::get(T->getContext(), Parts, Struct->isPacked());
    std::string Name = Struct->getName().str();
    Struct->setName("");
    return StructType::create(Parts, Name, Struct->isPacked());
  }

  SpaceFinder Affected{ZigSpace};
  DenseMap<Type *, Type *> Mapped;
};

/// A symbol's type is fixed, so those that change are made anew.
class Renumbering {
public:
  explicit Renumbering(Module &M) : M(M) {}

  void run() {
    for (GlobalVariable &Variable : M.globals())
      redeclare(Variable);
    for (Function &F : M)
      redeclare(F);
    remapContents();
    for (GlobalObject *Old : Replaced)
      Old->dropAllReferences();
    for (GlobalObject *Old : Replaced) {
      Old->removeDeadConstantUsers();
      Old->eraseFromParent();
    }
    renameIntrinsics();
  }

private:
  void takeOver(GlobalObject &Old, GlobalObject &New) {
    New.takeName(&Old);
    New.setComdat(Old.getComdat());
    New.copyMetadata(&Old, 0);
    Values[&Old] = &New;
    Replaced.push_back(&Old);
  }

  void redeclare(GlobalVariable &Old) {
    Type *Address = Types.remapType(Old.getType());
    Type *Content = Types.remapType(Old.getValueType());
    GlobalVariable *New = &Old;
    if (Address != Old.getType() || Content != Old.getValueType()) {
      New = new GlobalVariable(M, Content, Old.isConstant(), Old.getLinkage(),
                               nullptr, "", &Old, Old.getThreadLocalMode(),
                               Address->getPointerAddressSpace());
      New->copyAttributesFrom(&Old);
      takeOver(Old, *New);
    }
    if (Old.hasInitializer())
      Initializers.emplace_back(New, Old.getInitializer());
  }

  void redeclare(Function &Old) {
    retypeAttributes(Old);
    auto *Signature =
        cast<FunctionType>(Types.remapType(Old.getFunctionType()));
    if (Signature == Old.getFunctionType())
      return;
    Function *New =
        Function::Create(Signature, Old.getLinkage(), Old.getAddressSpace());
    M.getFunctionList().insert(Old.getIterator(), New);
    New->copyAttributesFrom(&Old);
    New->splice(New->begin(), &Old);
    for (auto [From, To] : zip_equal(Old.args(), New->args())) {
      To.takeName(&From);
      Values[&From] = &To;
    }
    takeOver(Old, *New);
    New->updateAfterNameChange();
  }

  void retypeAttributes(Function &F) {
    AttributeList List = F.getAttributes();
    for (unsigned Index : List.indexes())
      for (Attribute A : List.getAttributes(Index))
        if (A.isTypeAttribute())
          List = List.replaceAttributeTypeAtIndex(
              M.getContext(), Index, A.getKindAsEnum(),
              Types.remapType(A.getValueAsType()));
    F.setAttributes(List);
  }

  void remapContents() {
    ValueMapper Mapper(
        Values, RF_IgnoreMissingLocals | RF_ReuseAndMutateDistinctMDs, &Types);
    for (auto [Variable, Initializer] : Initializers)
      Variable->setInitializer(Mapper.mapConstant(*Initializer));
    for (GlobalAlias &Alias : M.aliases())
      Alias.setAliasee(Mapper.mapConstant(*Alias.getAliasee()));
    for (Function &F : M)
      if (!F.isDeclaration())
        Mapper.remapFunction(F);
    for (NamedMDNode &List : M.named_metadata())
      for (unsigned I = 0; I < List.getNumOperands(); ++I)
        List.setOperand(I, Mapper.mapMDNode(*List.getOperand(I)));
  }

  /// The name of an intrinsic such as llvm.memcpy spells its address spaces.
  void renameIntrinsics() {
    for (Function &F : make_early_inc_range(M))
      if (std::optional<Function *> New =
              Intrinsic::remangleIntrinsicFunction(&F)) {
        F.replaceAllUsesWith(*New);
        F.eraseFromParent();
      }
  }

  Module &M;
  Retyper Types;
  ValueToValueMapTy Values;
  SmallVector<GlobalObject *> Replaced;
  SmallVector<std::pair<GlobalVariable *, Constant *>> Initializers;
};

} // namespace

/// Whether nothing but the number tells the two spaces apart in this module.
static bool canRenumber(const Module &M) {
  const DataLayout &Layout = M.getDataLayout();
  SpaceFinder Constant(ConstSpace);
  return Layout.getPointerSize(ZigSpace) == Layout.getPointerSize(ConstSpace) &&
         !Constant.isInSymbols(M) && !Constant.isInBodies(M) &&
         M.ifunc_empty() &&
         none_of(M.global_values(), [](const GlobalValue &Symbol) {
           return !isa<GlobalVariable>(Symbol) &&
                  Symbol.getAddressSpace() == ZigSpace;
         });
}

bool renumberConstantSpace(Module &M, PassContext &Context) {
  if (!SpaceFinder(ZigSpace).isInSymbols(M) || !canRenumber(M))
    return false;
  for (GlobalVariable &Variable : M.globals())
    if (Variable.getAddressSpace() == ZigSpace)
      Context.remark(Variable, "moved from address space 2 to constant memory");
  Renumbering(M).run();
  return true;
}

} // namespace nvptxopt
