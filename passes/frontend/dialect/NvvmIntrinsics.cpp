// Where libNVVM has one intrinsic with a mode operand, LLVM has one for each
// mode. The encodings are those of the NVVM IR specification.

#include "passes/frontend/dialect/NvvmIntrinsics.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

using namespace llvm;

namespace nvptxopt {
namespace {

constexpr StringLiteral Prefix = "llvm.nvvm.";

/// How one of libNVVM's intrinsics maps to LLVM's.
struct Recipe {
  /// LLVM's name for each mode, after the prefix.
  SmallVector<std::pair<unsigned, std::string>, 4> Modes;
  /// The operand that holds the mode, if any.
  std::optional<unsigned> ModeOperand;
  /// An operand that must be zero, and that LLVM does not have.
  std::optional<unsigned> ZeroOperand;
  /// An operand that LLVM takes last.
  std::optional<unsigned> LastOperand;
  /// Any GPU that has one mode has all, so the choice can wait until run time.
  bool ModeMayVary = false;
};

/// A call of one of LLVM's intrinsics that has been checked but not yet made.
struct Replacement {
  Intrinsic::ID ID;
  SmallVector<Type *, 1> Overloads;
  SmallVector<Value *> Arguments;
};

} // namespace

static Recipe numberedModes(unsigned Operand, const Twine &Before,
                            ArrayRef<StringRef> Modes, const Twine &After) {
  Recipe Result{.ModeOperand = Operand};
  for (auto [Number, Mode] : enumerate(Modes))
    Result.Modes.emplace_back(Number, (Before + Mode + After).str());
  return Result;
}

/// `Name` is like `m16n16k16.ld.c.f32.p1f32`.
static std::optional<Recipe> matrixRecipe(StringRef Name) {
  auto [Shape, Operation] = Name.split('.');
  std::string Stem = "wmma." + Shape.str();
  if (Operation.consume_front("mma.")) {
    Recipe Result = numberedModes(
        0, Stem + ".mma.", {"row.row.", "row.col.", "col.row.", "col.col."},
        Operation);
    Result.ZeroOperand = 1;
    return Result;
  }
  StringRef Element = Operation.contains(".c.f32") ? "f32" : "f16";
  if (Operation.starts_with("st.c.")) {
    Recipe Result = numberedModes(2, Stem + ".store.d.", {"row", "col"},
                                  ".stride." + Element);
    Result.LastOperand = 1;
    return Result;
  }
  if (Operation.consume_front("ld."))
    return numberedModes(2, Stem + ".load." + Operation.split('.').first + ".",
                         {"row", "col"}, ".stride." + Element);
  return std::nullopt;
}

static std::optional<Recipe> recipeFor(StringRef Name) {
  if (!Name.consume_front(Prefix))
    return std::nullopt;
  if (Name == "shfl.sync.i32" || Name == "vote.sync") {
    Recipe Result =
        Name == "vote.sync"
            ? numberedModes(1, "vote.", {"all", "any", "uni", "ballot"},
                            ".sync")
            : numberedModes(1, "shfl.sync.", {"idx", "up", "down", "bfly"},
                            ".i32p");
    Result.ModeMayVary = true;
    return Result;
  }
  if (Name == "match.all.sync.i32" || Name == "match.all.sync.i64")
    return Recipe{{{0, Name.str() + "p"}}};
  if (Name == "membar")
    return Recipe{{{0, "membar.gl"},
                   {1, "membar.cta"},
                   {2, "membar.sys"},
                   {4, "fence.sc.cluster"}},
                  0};
  if (Name == "cluster.barrier")
    return Recipe{{{0, "barrier.cluster.arrive"},
                   {1, "barrier.cluster.wait"},
                   {16, "barrier.cluster.arrive.relaxed"}},
                  0};
  if (Name.consume_front("hmma."))
    return matrixRecipe(Name);
  return std::nullopt;
}

/// Numba writes even a literal mode as `trunc i64 2 to i32`.
static const ConstantInt *constantOperand(const CallInst &Call,
                                          unsigned Index) {
  Value *Operand = Call.getArgOperand(Index);
  if (auto *I = dyn_cast<Instruction>(Operand))
    Operand = ConstantFoldInstruction(I, Call.getDataLayout());
  return dyn_cast_or_null<ConstantInt>(Operand);
}

/// libNVVM keeps two halves in an i32, LLVM in a vector.
static bool convertible(Type *From, Type *To) {
  return From == To || CastInst::isBitCastable(From, To);
}

/// A vote returns a pair, of which each mode defines one field.
static std::optional<unsigned> fieldHolding(Type *Field, Type *Pair) {
  if (!Pair->isStructTy() || Pair->getStructNumElements() != 2 ||
      !is_contained(Pair->subtypes(), Field))
    return std::nullopt;
  return Pair->getStructElementType(1) == Field;
}

static bool resultFits(Type *From, Type *To) {
  if (From->isStructTy())
    return To->isStructTy() &&
           equal(From->subtypes(), To->subtypes(), convertible);
  return From == To || fieldHolding(From, To);
}

static Value *convertResult(IRBuilder<> &B, Value *Result, Type *To) {
  Type *From = Result->getType();
  if (From == To)
    return Result;
  Value *Converted = Constant::getNullValue(To);
  if (!From->isStructTy())
    return B.CreateInsertValue(Converted, Result, *fieldHolding(From, To));
  for (auto [Index, Field] : enumerate(To->subtypes()))
    Converted = B.CreateInsertValue(
        Converted, B.CreateBitCast(B.CreateExtractValue(Result, Index), Field),
        Index);
  return Converted;
}

static std::optional<Replacement> plan(const CallInst &Call, const Recipe &How,
                                       StringRef Name) {
  Replacement New{Intrinsic::lookupIntrinsicID((Prefix + Name).str())};
  for (unsigned I = 0; I < Call.arg_size(); ++I)
    if (I != How.ModeOperand && I != How.ZeroOperand && I != How.LastOperand)
      New.Arguments.push_back(Call.getArgOperand(I));
  if (How.LastOperand)
    New.Arguments.push_back(Call.getArgOperand(*How.LastOperand));
  if (New.ID == Intrinsic::not_intrinsic)
    return std::nullopt;
  if (Intrinsic::isOverloaded(New.ID)) {
    if (New.Arguments.empty() || !New.Arguments[0]->getType()->isPointerTy())
      return std::nullopt;
    New.Overloads.push_back(New.Arguments[0]->getType());
  }
  FunctionType *Signature =
      Intrinsic::getType(Call.getContext(), New.ID, New.Overloads);
  auto Fits = [](Value *V, Type *To) { return convertible(V->getType(), To); };
  if (!equal(New.Arguments, Signature->params(), Fits) ||
      !resultFits(Signature->getReturnType(), Call.getType()))
    return std::nullopt;
  return New;
}

static Value *emit(IRBuilder<> &B, const Replacement &New, Type *ResultType) {
  Function *Callee = Intrinsic::getOrInsertDeclaration(
      B.GetInsertBlock()->getModule(), New.ID, New.Overloads);
  SmallVector<Value *> Arguments;
  for (auto [Argument, Param] : zip_equal(New.Arguments, Callee->args()))
    Arguments.push_back(B.CreateBitCast(Argument, Param.getType()));
  return convertResult(B, B.CreateCall(Callee, Arguments), ResultType);
}

/// Branches on a mode that is not constant yet; the optimiser folds this away.
static Value *emitSwitch(CallInst &Call, Value *Mode,
                         ArrayRef<Replacement> Cases) {
  BasicBlock *Head = Call.getParent();
  BasicBlock *Tail = Head->splitBasicBlock(&Call);
  Head->getTerminator()->eraseFromParent();
  IRBuilder<> B(&Call);
  PHINode *Result = B.CreatePHI(Call.getType(), Cases.size());
  SwitchInst *Switch = nullptr;
  for (auto [Number, Case] : enumerate(Cases)) {
    auto *Block =
        BasicBlock::Create(Call.getContext(), "", Head->getParent(), Tail);
    B.SetInsertPoint(Head);
    if (Switch)
      Switch->addCase(B.getInt32(Number), Block);
    else
      Switch = B.CreateSwitch(Mode, Block);
    B.SetInsertPoint(Block);
    Result->addIncoming(emit(B, Case, Call.getType()), Block);
    B.CreateBr(Tail);
  }
  return Result;
}

/// Returns the new result, or why there is none.
static Expected<Value *> upgrade(CallInst &Call, const Recipe &How) {
  constexpr StringLiteral BadSignature =
      "its signature is not one that the NVVM IR specification gives";
  for (std::optional<unsigned> Index : {How.ModeOperand, How.ZeroOperand})
    if (Index && (*Index >= Call.arg_size() ||
                  !Call.getArgOperand(*Index)->getType()->isIntegerTy(32)))
      return createStringError(BadSignature);
  if (How.ZeroOperand)
    if (auto *Flag = constantOperand(Call, *How.ZeroOperand);
        !Flag || !Flag->isZero())
      return createStringError("its saturation operand must be the constant 0");
  const ConstantInt *Mode =
      How.ModeOperand ? constantOperand(Call, *How.ModeOperand) : nullptr;
  if (How.ModeOperand && !Mode && !How.ModeMayVary)
    return createStringError("its mode must be a constant");

  SmallVector<Replacement, 4> Cases;
  for (const auto &[Number, Name] : How.Modes) {
    if (Mode && !Mode->equalsInt(Number))
      continue;
    std::optional<Replacement> New = plan(Call, How, Name);
    if (!New)
      return createStringError(BadSignature);
    Cases.push_back(std::move(*New));
  }
  if (Cases.empty())
    return createStringError("it has no mode " + Twine(Mode->getZExtValue()));
  if (Cases.size() > 1)
    return emitSwitch(Call, Call.getArgOperand(*How.ModeOperand), Cases);
  IRBuilder<> B(&Call);
  return emit(B, Cases.front(), Call.getType());
}

static bool upgradeCalls(Function &F, const Recipe &How, PassContext &Context) {
  bool Changed = false;
  for (User *U : make_early_inc_range(F.users())) {
    auto *Call = dyn_cast<CallInst>(U);
    if (!Call || Call->getCalledFunction() != &F)
      continue;
    Expected<Value *> Result = upgrade(*Call, How);
    if (!Result) {
      Context.error(*Call, "cannot translate this call of '" + F.getName() +
                               "': " + toString(Result.takeError()));
      continue;
    }
    Context.remark(*Call, "translated from libNVVM's dialect");
    Call->replaceAllUsesWith(*Result);
    (*Result)->takeName(Call);
    Call->eraseFromParent();
    Changed = true;
  }
  return Changed;
}

bool upgradeNvvmIntrinsics(Module &M, PassContext &Context) {
  bool Changed = false;
  for (Function &F : make_early_inc_range(M)) {
    if (!F.isIntrinsic() || F.getIntrinsicID() != Intrinsic::not_intrinsic)
      continue;
    std::optional<Recipe> How = recipeFor(F.getName());
    if (!How)
      continue;
    Changed |= upgradeCalls(F, *How, Context);
    if (F.use_empty()) {
      F.eraseFromParent();
      Changed = true;
    }
  }
  return Changed;
}

} // namespace nvptxopt
