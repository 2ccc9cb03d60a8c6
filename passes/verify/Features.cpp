// Finds what ties a module to some CPUs or PTX versions. Choosing the version
// and checking it both read this one list.

#include "passes/verify/Features.h"
#include "passes/analysis/Addresses.h"
#include "passes/analysis/UseWalk.h"
#include "passes/nvvm/Annotations.h"
#include "passes/nvvm/Kernels.h"
#include "passes/nvvm/ScopedAtomics.h"
#include "passes/nvvm/Variables.h"
#include "passes/utils/DebugUnits.h"
#include "passes/verify/Accesses.h"
#include "passes/verify/AssemblyFeatures.h"
#include "passes/verify/LiveCode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace nvptxopt {
namespace {

class Finder {
public:
  Finder(unsigned Sm, function_ref<void(const FeatureUse &)> Visit)
      : Sm(Sm), Visit(Visit) {}
  void inModule(const Module &M);

private:
  void inSignature(const Value &At, const FunctionType &Type);
  void inKernel(const Function &Kernel);
  void inBody(const Function &F);
  void inInstruction(const Instruction &I);
  void inAtomic(const Instruction &I);
  void inCall(const CallBase &Call);
  void inAssembly(const Value *At, StringRef Text);

  void need(const Value &At, const Twine &What, StringRef Where) {
    Visit({&At, What, {Where}});
  }
  void want(const Value *At, const Twine &What, StringRef Where) {
    Visit({At, What, {Where}, /*Optional=*/true});
  }

  unsigned Sm;
  function_ref<void(const FeatureUse &)> Visit;
  DenseSet<StringRef> SeenAssembly;
};

} // namespace

uint64_t parameterBytes(const Function &Kernel) {
  const DataLayout &Layout = Kernel.getDataLayout();
  uint64_t End = 0;
  for (const Argument &Param : Kernel.args()) {
    Type *Ty =
        Param.hasByValAttr() ? Param.getParamByValType() : Param.getType();
    if (!Ty->isSized())
      continue;
    Align Alignment = Layout.getABITypeAlign(Ty);
    if (Param.hasByValAttr())
      Alignment = std::max(Alignment, Param.getParamAlign().valueOrOne());
    End = alignTo(End, Alignment) +
          Layout.getTypeAllocSize(Ty).getKnownMinValue();
  }
  return End;
}

/// Whether the back end would take the parameter's generic address, given
/// cvta.param. Without, it copies the parameter to the stack.
static bool usesCvtaParam(const Argument &Param) {
  UseWalk Walk =
      walkUses(&Param, isUsedBy<GetElementPtrInst, BitCastInst,
                                AddrSpaceCastInst, PHINode, SelectInst>);
  if (!all_of(make_pointee_range(Walk.Uses), isLoadOrCopySource))
    return isGridConstant(Param) || Param.onlyReadsMemory();
  return any_of(make_first_range(Walk.Pointers), IsaPred<PHINode, SelectInst>);
}

/// Whether the printer must spell an address byte by byte, with mask().
static bool hasPackedAddress(const GlobalVariable &Variable) {
  const DataLayout &Layout = Variable.getDataLayout();
  const Constant *Whole = Variable.getInitializer();
  uint64_t Word = Layout.getPointerSize();
  SmallVector<std::pair<const Constant *, uint64_t>> Pending = {{Whole, 0}};
  while (!Pending.empty()) {
    auto [Part, Offset] = Pending.pop_back_val();
    if (isa<GlobalValue, ConstantExpr>(Part) && Part != Whole &&
        (Offset % Word || Layout.getTypeStoreSize(Whole->getType()) % Word))
      return true;
    if (!isa<ConstantAggregate>(Part))
      continue;
    auto *Struct = dyn_cast<StructType>(Part->getType());
    for (const Use &Field : Part->operands()) {
      unsigned Index = Field.getOperandNo();
      uint64_t Start =
          Struct ? Layout.getStructLayout(Struct)->getElementOffset(Index)
                 : Index * Layout.getTypeAllocSize(Field->getType());
      Pending.emplace_back(cast<Constant>(Field), Offset + Start);
    }
  }
  return false;
}

static bool isIn(const Value &Pointer, unsigned Space) {
  return Pointer.getType()->isPtrOrPtrVectorTy() &&
         Pointer.getType()->getPointerAddressSpace() == Space;
}

/// The back end folds a parameter's own cast, and converts any other.
static bool convertsParamAddress(const AddrSpaceCastInst &Cast) {
  const Value &Source = *Cast.getPointerOperand();
  return isIn(Source, ADDRESS_SPACE_PARAM) ||
         (isIn(Cast, ADDRESS_SPACE_PARAM) &&
          !isa<Argument>(Source.stripInBoundsOffsets()));
}

void Finder::inAssembly(const Value *At, StringRef Text) {
  if (Text.empty() || !SeenAssembly.insert(Text).second)
    return;
  if (std::optional<AssemblyFeature> Newest = newestFeatureIn(Text, Sm))
    want(At, Twine("'") + Newest->Spelling + "' in inline assembly",
         "20+:" + utostr(Newest->Version));
}

void Finder::inSignature(const Value &At, const FunctionType &Signature) {
  if (any_of(Signature.subtypes(), [](const Type *Ty) {
        return Ty->isIntegerTy() && Ty->getIntegerBitWidth() > 64 &&
               Ty->getIntegerBitWidth() < 128;
      }))
    need(At, "passing an integer of 65 to 127 bits", "70+:83");
}

void Finder::inCall(const CallBase &Call) {
  if (const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    if (is_contained(split(Assembly->getConstraintString(), ','), "q") ||
        Assembly->getConstraintString().contains("=q"))
      need(Call, "a 128-bit operand of inline assembly", "70+:83");
    return inAssembly(&Call, Assembly->getAsmString());
  }
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isIntrinsic())
    return inSignature(Call, *Call.getFunctionType());
  if (isNvvmIntrinsic(*Callee))
    return need(Call, Callee->getName(), availabilityOf(*Callee).Clauses);

  switch (Callee->getIntrinsicID()) {
  case Intrinsic::stacksave:
  case Intrinsic::stackrestore:
    return need(Call, Callee->getName(), "52+:73");
  case Intrinsic::tanh:
    if (Call.hasApproxFunc())
      need(Call, "approximate tanh", "75+:70");
    return;
  default:
    return;
  }
}

void Finder::inAtomic(const Instruction &I) {
  if (I.getContext().getSyncScopeName(*getAtomicSyncScopeID(&I)) == "cluster" &&
      !isa<AtomicRMWInst>(I))
    need(I, "cluster scope", "90+:78");
  if (isa<FenceInst>(I))
    return;
  if (I.getDataLayout().getTypeStoreSize(I.getAccessType()) == 16)
    need(I, "a 128-bit atomic operation",
         getAtomicSyncScopeID(&I) == SyncScope::System ? "90+:84" : "90+:83");

  const auto *Load = dyn_cast<LoadInst>(&I);
  const auto *Store = dyn_cast<StoreInst>(&I);
  if ((Load || Store) &&
      isStrongerThanMonotonic(Load ? Load->getOrdering()
                                   : Store->getOrdering()) &&
      is_contained(
          {ADDRESS_SPACE_GENERIC, ADDRESS_SPACE_GLOBAL, ADDRESS_SPACE_SHARED},
          getLoadStoreAddressSpace(&I)))
    need(I, "an atomic load or store that is not relaxed", "70+:60");
}

void Finder::inInstruction(const Instruction &I) {
  if (is_contained(spacesAddressedBy(I), ADDRESS_SPACE_SHARED_CLUSTER))
    need(I, "cluster-shared memory (address space 7)", "90+:78");
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return inCall(*Call);
  if (const auto *Slot = dyn_cast<AllocaInst>(&I)) {
    if (!isa<ConstantInt>(Slot->getArraySize()) || Slot->isUsedWithInAlloca())
      need(I, "a stack allocation of variable size", "52+:73");
    return;
  }
  if (I.isAtomic())
    inAtomic(I);
  const auto *Cast = dyn_cast<AddrSpaceCastInst>(&I);
  if (Cast && convertsParamAddress(*Cast))
    want(&I, "converting the address of a parameter", "70+:77");
}

void Finder::inBody(const Function &F) {
  bool IsDescribed = hasFullDebugInfo(F);
  // A variable that moves gets a location list, whose bounds subtract labels.
  // Code generation may move any, and some are seen to move here.
  DenseSet<DebugVariable> Located;
  bool SomeMove = false;
  for (const BasicBlock *Block : liveBlocks(F))
    for (const Instruction &I : *Block) {
      inInstruction(I);
      if (!IsDescribed || SomeMove)
        continue;
      for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
        SomeMove |= !Located.insert(DebugVariable(&Record)).second &&
                    Record.isDbgValue() && !Record.isKillLocation();
    }
  // The table of names subtracts labels too, whether or not there are
  // variables.
  if (IsDescribed && !SomeMove &&
      F.getSubprogram()->getUnit()->getNameTableKind() !=
          DICompileUnit::DebugNameTableKind::None)
    need(F, "the name table of its debug information", "20+:75");
  else if (!Located.empty())
    Visit({&F, "debug information for variables", {"20+:75"}, !SomeMove});
}

void Finder::inKernel(const Function &Kernel) {
  if (uint64_t Bytes = parameterBytes(Kernel); Bytes > SmallParameterBytes)
    need(Kernel, "passing " + Twine(Bytes) + " bytes of parameters", "70+:81");
  if (Kernel.hasFnAttribute("nvvm.blocksareclusters"))
    need(Kernel, "nvvm.blocksareclusters", "90+:90");
  for (const Argument &Param : Kernel.args())
    if (Param.hasByValAttr() && usesCvtaParam(Param))
      want(&Param,
           "using parameter " + Twine(Param.getArgNo() + 1) + " without a copy",
           "70+:77");
}

static bool listsNames(const DICompileUnit *Unit) {
  return Unit->getEmissionKind() == DICompileUnit::FullDebug &&
         Unit->getNameTableKind() != DICompileUnit::DebugNameTableKind::None &&
         !(Unit->getGlobalVariables().empty() &&
           Unit->getRetainedTypes().empty() && Unit->getEnumTypes().empty() &&
           Unit->getImportedEntities().empty());
}

void Finder::inModule(const Module &M) {
  inAssembly(nullptr, M.getModuleInlineAsm());
  for (const GlobalAlias &Alias : M.aliases())
    need(Alias, "the alias '" + Alias.getName() + "'", "30+:63");

  Annotations Roles(M);
  for (const GlobalVariable &Variable : M.globals()) {
    if (Roles.roleOf(Variable) == Role::Managed)
      need(Variable, "the managed variable '" + Variable.getName() + "'",
           "30+:40");
    if (Variable.hasInitializer() && !isCompilerMetadata(Variable) &&
        hasPackedAddress(Variable))
      need(Variable, "the unaligned address in '" + Variable.getName() + "'",
           "20+:71");
  }

  for (const Function &F : M) {
    if (F.isDeclarationForLinker())
      continue;
    if (isKernel(F))
      inKernel(F);
    else
      inSignature(F, *F.getFunctionType());
    inBody(F);
  }
  // Variables and types enter the table of names without any function.
  if (none_of(M,
              [](const Function &F) {
                return !F.isDeclarationForLinker() && hasFullDebugInfo(F);
              }) &&
      any_of(M.debug_compile_units(), listsNames))
    Visit({nullptr, "the name table of the debug information", {"20+:75"}});
}

void forEachFeatureUse(const Module &M, const GpuTarget &Target,
                       function_ref<void(const FeatureUse &)> Visit) {
  Finder(Target.sm(), Visit).inModule(M);
}

} // namespace nvptxopt
