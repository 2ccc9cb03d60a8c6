#include "tool/fuzz/oracle/Translator.h"
#include "passes/nvvm/AddressSpaces.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

#include <bit>

using namespace llvm;

namespace nvptxopt::oracle {

Value *Translator::callAt(uintptr_t Function, Type *Result,
                          ArrayRef<Value *> Operands) {
  auto Types = map_to_vector(Operands, [](Value *V) { return V->getType(); });
  return B.CreateCall(FunctionType::get(Result, Types, false),
                      B.CreateIntToPtr(number(Function), B.getPtrTy()),
                      Operands);
}

Value *Translator::widen(Value *V) {
  return B.CreateZExtOrTrunc(V, B.getInt64Ty());
}

Value *Translator::message(const Twine &Text) {
  Code.Messages.push_back(Text.str());
  return number(Code.Messages.size() - 1);
}

Value *Translator::access(const Value *Pointer, uint64_t Size,
                          MaybeAlign Alignment, Use Kind) {
  return number(std::bit_cast<uint64_t>(runtime::Access{
      static_cast<uint32_t>(std::min<uint64_t>(Size, UINT32_MAX)),
      static_cast<Space>(addressSpaceOf(*Pointer)), Kind,
      static_cast<uint16_t>(Log2(Alignment.valueOrOne()))}));
}

Value *Translator::castPointer(Value *Pointer, Type *To) {
  return call(runtime::cast, To,
              {Pointer, number(addressSpaceOf(*Pointer)),
               number(To->getPointerAddressSpace())});
}

void Translator::stop(Ending How, const Twine &Text) {
  call(runtime::stop, {number(static_cast<uint64_t>(How)), message(Text)});
}

void Translator::replace(Instruction &I, Value *With) {
  if (!I.use_empty())
    I.replaceAllUsesWith(With ? With : PoisonValue::get(I.getType()));
  I.eraseFromParent();
}

void Translator::unsupported(Instruction &I, const Twine &What) {
  stop(Ending::NotSupported, What);
  replace(I, nullptr);
}

/// Every cycle has an edge to a block that is not later in the function.
void Translator::countLoopSteps(Function &F) {
  SmallPtrSet<BasicBlock *, 16> Earlier;
  for (BasicBlock &Block : F) {
    Earlier.insert(&Block);
    B.SetInsertPoint(Block.getTerminator());
    if (any_of(successors(&Block),
               [&](BasicBlock *Next) { return Earlier.contains(Next); }))
      call(runtime::step, {});
  }
}

void Translator::translate(Function &F, uint64_t Routine) {
  auto Original = to_vector<64>(make_pointer_range(instructions(F)));
  countLoopSteps(F);
  B.SetInsertPoint(&F.front().front());
  call(runtime::enter, {number(Routine)});
  for (Instruction *I : Original)
    translate(*I);
}

bool Translator::resolveOperands(Instruction &I) {
  bool Resolved = true;
  auto *Call = dyn_cast<CallInst>(&I);
  for (llvm::Use &Operand : I.operands()) {
    auto *C = dyn_cast<Constant>(Operand.get());
    if (!C || (Call && Call->isCallee(&Operand) && Call->getCalledFunction()))
      continue;
    // An undefined value that is used should show, the same way in each run.
    Constant *New = isa<UndefValue>(C) && C->getType()->isIntegerTy()
                        ? Constant::getAllOnesValue(C->getType())
                    : isa<UndefValue>(C) && !C->getType()->isAggregateType()
                        ? Constant::getNullValue(C->getType())
                        : Symbols.resolve(C);
    Resolved &= New != nullptr;
    Operand.set(New ? New : PoisonValue::get(C->getType()));
  }
  return Resolved;
}

bool Translator::isModelled(const Instruction &I) const {
  auto Fits = [&](Type *T) {
    if (T->isPtrOrPtrVectorTy())
      return modelledSpace(T->getPointerAddressSpace()).has_value();
    return !T->isAggregateType() ||
           Gpu.getTypeAllocSize(T) == Host.getTypeAllocSize(T);
  };
  if (const auto *Offset = dyn_cast<GetElementPtrInst>(&I))
    return I.getType()->isVectorTy()
               ? !holdsShortPointers(I.getType()) &&
                     Fits(Offset->getSourceElementType())
               : holdsShortPointers(Offset->getSourceElementType()) ||
                     Fits(Offset->getSourceElementType());
  if (isa<AddrSpaceCastInst>(I) && I.getType()->isVectorTy())
    return false;
  if (isa<LoadInst, StoreInst>(I) && !getLoadStoreType(&I)->isPointerTy() &&
      holdsShortPointers(getLoadStoreType(&I)))
    return false;
  if (!I.mayReadOrWriteMemory() && !isa<AddrSpaceCastInst, AllocaInst>(I))
    return true;
  return Fits(I.getType()) && all_of(I.operands(), [&](const Value *Operand) {
           return Fits(Operand->getType());
         });
}

void Translator::translate(Instruction &I) {
  B.SetInsertPoint(&I);
  if (isa<PHINode>(I))
    B.SetInsertPoint(I.getParent()->getFirstInsertionPt());
  if (!resolveOperands(I))
    stop(Ending::NotSupported, "a constant of this kind");
  if (!isModelled(I))
    return unsupported(I, Twine("this form of ") + I.getOpcodeName());
  I.dropUnknownNonDebugMetadata();
  moveBfloatAsBits(I);
  if (emulateFloats(I) || translateShortPointers(I) ||
      translateVariadicAccess(I))
    return;

  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    redirect(I, 0, I.getType(), Load->getAlign(), Use::Read);
    Load->setAtomic(AtomicOrdering::NotAtomic);
    Load->setAlignment(Align(1));
    loadMembersOnly(*Load);
  } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
    redirect(I, 1, I.getOperand(0)->getType(), Store->getAlign(), Use::Write);
    Store->setAtomic(AtomicOrdering::NotAtomic);
    Store->setAlignment(Align(1));
  } else if (I.isAtomic()) {
    translateAtomic(I);
  } else if (auto *Alloca = dyn_cast<AllocaInst>(&I)) {
    translateAlloca(*Alloca);
  } else if (isa<AddrSpaceCastInst>(I)) {
    replace(I, castPointer(I.getOperand(0), I.getType()));
  } else if (I.isIntDivRem()) {
    translateDivision(cast<BinaryOperator>(I));
  } else if (auto *Call = dyn_cast<CallInst>(&I)) {
    bool Packs = Call->getFunctionType()->isVarArg() && !isa<IntrinsicInst>(I);
    translateCall(Packs ? packVariadicArguments(*Call) : *Call);
  } else if (auto *Branch = dyn_cast<IndirectBrInst>(&I)) {
    translateIndirectBranch(*Branch);
  } else if (isa<ReturnInst>(I)) {
    call(runtime::leave, {});
  } else if (isa<UnreachableInst>(I)) {
    stop(Ending::Trapped, "'unreachable' was reached");
  }
}

Value *Translator::locate(Value *Pointer, Type *Accessed, Align Alignment,
                          Use Kind) {
  Value *How = access(Pointer, Gpu.getTypeStoreSize(Accessed), Alignment, Kind);
  return call(runtime::locate, B.getPtrTy(), {Pointer, How});
}

void Translator::redirect(Instruction &I, unsigned Operand, Type *Accessed,
                          Align Alignment, Use Kind) {
  I.setOperand(Operand,
               locate(I.getOperand(Operand), Accessed, Alignment, Kind));
}

/// The host's back end takes seconds over a value with thousands of members.
void Translator::loadMembersOnly(LoadInst &Load) {
  constexpr uint64_t LargeSize = 1024;
  Type *T = Load.getType();
  if (!T->isAggregateType() || Gpu.getTypeAllocSize(T) < LargeSize ||
      !all_of(Load.users(), IsaPred<ExtractValueInst>))
    return;
  for (User *Reader : Load.users()) {
    SmallVector<Value *> Path = {B.getInt32(0)};
    for (unsigned Index : cast<ExtractValueInst>(Reader)->indices())
      Path.push_back(B.getInt32(Index));
    Reader->replaceAllUsesWith(B.CreateAlignedLoad(
        Reader->getType(), B.CreateGEP(T, Load.getPointerOperand(), Path),
        Align(1)));
  }
  replace(Load, nullptr);
}

/// Only one thread runs at a time, so plain accesses are atomic.
void Translator::translateAtomic(Instruction &I) {
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
    redirect(I, 0, I.getType(), Update->getAlign(), Use::Atomic);
    lowerAtomicRMWInst(Update);
  } else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I)) {
    redirect(I, 0, I.getOperand(1)->getType(), Exchange->getAlign(),
             Use::Atomic);
    lowerAtomicCmpXchgInst(Exchange);
  } else {
    I.eraseFromParent();
  }
}

void Translator::translateAlloca(AllocaInst &Alloca) {
  Value *Size =
      B.CreateMul(widen(Alloca.getArraySize()),
                  number(Gpu.getTypeAllocSize(Alloca.getAllocatedType())));
  replace(Alloca, allocate(Size, Alloca.getAlign(), Alloca.getType()));
}

Value *Translator::allocate(Value *Size, Align Alignment, Type *Pointer) {
  Value *Local =
      call(runtime::allocate, B.getPtrTy(static_cast<unsigned>(Space::Local)),
           {Size, number(Alignment.value())});
  return castPointer(Local, Pointer);
}

/// The CPU would raise a signal where these are undefined.
void Translator::translateDivision(BinaryOperator &Division) {
  Value *Left = Division.getOperand(0), *Right = Division.getOperand(1);
  Type *T = Division.getType();
  Value *Defined = B.CreateIsNotNull(Right);
  if (Division.getOpcode() == Instruction::SDiv ||
      Division.getOpcode() == Instruction::SRem) {
    Constant *Lowest =
        ConstantInt::get(T, APInt::getSignedMinValue(T->getScalarSizeInBits()));
    Defined = B.CreateAnd(
        Defined, B.CreateOr(B.CreateICmpNE(Right, Constant::getAllOnesValue(T)),
                            B.CreateICmpNE(Left, Lowest)));
  }
  if (T->isVectorTy())
    Defined = B.CreateAndReduce(Defined);
  call(runtime::require, {widen(Defined), message("an undefined division")});
}

void Translator::translateIndirectBranch(IndirectBrInst &Branch) {
  BasicBlock *Invalid =
      BasicBlock::Create(B.getContext(), "", Branch.getFunction());
  SwitchInst *Switch = B.CreateSwitch(
      B.CreatePtrToInt(Branch.getAddress(), B.getInt64Ty()), Invalid);
  for (BasicBlock *Label : Branch.successors()) {
    ConstantInt *Case = B.getInt64(Symbols.ofLabel(Label));
    if (Switch->findCaseValue(Case) == Switch->case_default())
      Switch->addCase(Case, Label);
    else
      Label->removePredecessor(Branch.getParent(), /*KeepOneInputPHIs=*/true);
  }
  Branch.eraseFromParent();
  B.SetInsertPoint(Invalid);
  stop(Ending::Trapped, "a jump to no label");
  B.CreateUnreachable();
}

void Translator::passByValue(CallInst &Call, unsigned Position) {
  Type *T = Call.getParamByValType(Position);
  Value *Source = Call.getArgOperand(Position);
  MaybeAlign OfSource = Call.getParamAlign(Position), OfCopy = OfSource;
  bool ReadOnly = false;
  if (Function *Callee = Call.getCalledFunction()) {
    OfCopy = Callee->getParamAlign(Position);
    ReadOnly = Callee->getArg(Position)->onlyReadsMemory();
  }
  Align Alignment = std::max(OfCopy.valueOrOne(), Gpu.getABITypeAlign(T));
  Value *Copy = call(
      runtime::passByValue, B.getPtrTy(),
      {Source, access(Source, Gpu.getTypeAllocSize(T), OfSource, Use::Read),
       number(Alignment.value()), number(ReadOnly)});
  Call.setArgOperand(Position, Source->getType() == Copy->getType()
                                   ? Copy
                                   : castPointer(Copy, Source->getType()));
}

/// The machine has the driver's functions, such as `vprintf` and `malloc`.
void Translator::translateExternalCall(CallInst &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  auto IsWord = [](const Value *V) { return V->getType()->isIntOrPtrTy(); };
  if (!is_contained({"vprintf", "malloc", "free"}, Name) ||
      Call.arg_size() > 2 || !all_of(Call.args(), IsWord) ||
      (!Call.use_empty() && !IsWord(&Call)))
    return unsupported(Call, "a call to '" + Name + "'");
  SmallVector<Value *> Operands = {message(Name), number(Call.arg_size()),
                                   number(0), number(0)};
  for (auto [Operand, Argument] : zip(drop_begin(Operands, 2), Call.args()))
    Operand =
        Argument->getType()->isPointerTy() ? Argument.get() : widen(Argument);
  replace(Call, call(runtime::callSystem, Call.getType(), Operands));
}

void Translator::translateCall(CallInst &Call) {
  Function *Callee = Call.getCalledFunction();
  if (Call.isInlineAsm())
    return translateAssembly(Call);
  if (Callee && Callee->isIntrinsic())
    return translateIntrinsic(Call);
  if (Callee && Callee->isDeclaration())
    return translateExternalCall(Call);
  if (Call.hasOperandBundles())
    return unsupported(Call, "an operand bundle");

  for (unsigned Position : seq(Call.arg_size()))
    if (Call.isByValArgument(Position))
      passByValue(Call, Position);
  if (!Callee) {
    Value *TypeKey =
        number(reinterpret_cast<uintptr_t>(Call.getFunctionType()));
    Call.setCalledOperand(call(runtime::callee, B.getPtrTy(),
                               {Call.getCalledOperand(), TypeKey}));
  }
  Call.setAttributes({});
  Call.setCallingConv(CallingConv::C);
  Call.setTailCallKind(CallInst::TCK_None);
}

} // namespace nvptxopt::oracle
