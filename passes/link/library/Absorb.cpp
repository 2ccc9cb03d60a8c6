#include "passes/link/library/Absorb.h"
#include "passes/analysis/CallOrder.h"
#include "passes/link/HostSymbols.h"
#include "passes/link/library/OpenMpRuntime.h"
#include "passes/nvvm/Kernels.h"
#include "passes/nvvm/Marks.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Reflect.h"
#include "passes/utils/Signature.h"
#include "passes/workarounds/ByvalAttributes.h"

#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace nvptxopt {

using SymbolSet = SmallPtrSet<const GlobalValue *, 32>;

/// Functions that may be inlined, with the levels of calls flattened into each.
using InlineDepths = DenseMap<const Function *, unsigned>;

// These keep the work linear, however a library's functions call each other.
constexpr unsigned MaxInlineInstructions = 2000, MaxInlineDepth = 16;

/// A frontend's declaration need not agree with the library's definition.
static void reconcileCalls(Function &F, const PassContext &Context) {
  for (CallBase *Call : directCallsTo(F)) {
    if (!isKernel(F))
      Call->setCallingConv(F.getCallingConv());
    DISubprogram *Caller = Call->getFunction()->getSubprogram();
    if (Caller && F.getSubprogram() && !Call->getDebugLoc())
      Call->setDebugLoc(DILocation::get(F.getContext(), 0, 0, Caller));
    if (Call->getFunctionType() != F.getFunctionType() &&
        F.getName().starts_with("__nv_")) {
      std::string Expected;
      raw_string_ostream(Expected) << *F.getFunctionType();
      Context.error(*Call, describe(F) + " is called with the wrong type; " +
                               "declare it as " + Expected);
    }
  }
}

static void adoptTarget(Function &F, const PassContext &Context) {
  for (StringRef Name : {"target-cpu", "target-features", "tune-cpu"})
    F.removeFnAttr(Name);
  if (flushesToZero(*F.getParent(), Context.options().Math))
    F.addFnAttr("denormal-fp-math-f32", DenormalMode::getPreserveSign().str());
}

/// Returns the depth of the deepest call that it flattened.
static unsigned inlineCallsIn(Function &Caller, const InlineDepths &Inlinable) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(Caller))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (Inlinable.contains(Call->getCalledFunction()) && !Call->isNoInline())
        Calls.push_back(Call);
  unsigned Depth = 0;
  // Inlining moves the rest of the block, so the last call goes first.
  for (CallBase *Call : reverse(Calls)) {
    Depth = std::max(Depth, Inlinable.lookup(Call->getCalledFunction()) + 1);
    InlineFunctionInfo Info;
    InlineFunction(*Call, Info);
  }
  return Depth;
}

static bool shouldInline(Function &F, unsigned Depth) {
  return !isKernel(F) && isInlineViable(F).isSuccess() &&
         (F.hasFnAttribute(Attribute::AlwaysInline) ||
          (Depth <= MaxInlineDepth &&
           F.getInstructionCount() <= MaxInlineInstructions));
}

/// Callees come first, so that each body is flattened once.
static void inlineLibraryCalls(Module &M, const SymbolSet &Linked) {
  CallOrder Order(M);
  InlineDepths Inlinable;
  for (Function *F : Order.calleesFirst()) {
    if (!Linked.contains(F))
      continue;
    unsigned Depth = inlineCallsIn(*F, Inlinable);
    if (!Order.isRecursive(*F) && shouldInline(*F, Depth))
      Inlinable[F] = Depth;
  }
  for (Function &F : M)
    if (!Linked.contains(&F))
      inlineCallsIn(F, Inlinable);
}

static void internalize(GlobalValue &Symbol, bool IsOfHost) {
  if (auto *Object = dyn_cast<GlobalObject>(&Symbol))
    Object->setComdat(nullptr);
  const auto *F = dyn_cast<Function>(&Symbol);
  if (Symbol.isDeclarationForLinker() || Symbol.hasLocalLinkage() ||
      Symbol.hasAppendingLinkage() || (F && isKernel(*F)))
    return;
  auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
  // Other modules may take the same variable from the same library.
  if (IsOfHost && Variable && !Variable->hasAttribute(mark::LibraryState))
    return Symbol.setLinkage(GlobalValue::WeakAnyLinkage);
  Symbol.setLinkage(GlobalValue::InternalLinkage);
  if (Variable && !Variable->isConstant())
    Variable->addAttribute(mark::LibraryState);
}

SmallVector<GlobalVariable *> libraryStateIn(Module &M) {
  SmallVector<GlobalVariable *> State;
  for (GlobalVariable &Variable : M.globals())
    if (Variable.hasAttribute(mark::LibraryState) &&
        Variable.hasInternalLinkage() && !Variable.isConstant())
      State.push_back(&Variable);
  return State;
}

static bool eraseIfUnused(GlobalValue *Symbol) {
  Symbol->removeDeadConstantUsers();
  if (!Symbol->use_empty() || Symbol->hasAppendingLinkage() ||
      isOpenMpHostVariable(*Symbol))
    return false;
  Symbol->eraseFromParent();
  return true;
}

void absorbLibraryCode(Module &M, ArrayRef<GlobalValue *> Linked,
                       const PassContext &Context) {
  for (GlobalValue *Symbol : Linked) {
    if (auto *F = dyn_cast<Function>(Symbol); F && !F->isDeclaration()) {
      if (!F->hasLocalLinkage())
        Context.remark(*F, "linked " + describe(*F) + " from a library");
      reconcileCalls(*F, Context);
      adoptTarget(*F, Context);
      weakenByvalAttributes(*F, Context.options());
    }
  }
  // The optimiser weighs each call, which a large general library needs.
  if (!Context.hasParameter("no-inline"))
    inlineLibraryCalls(M, SymbolSet(from_range, Linked));
  SetVector<GlobalValue *> OfHost = symbolsOfHost(M);
  for (GlobalValue *Symbol : Linked)
    internalize(*Symbol, OfHost.contains(Symbol));
  SmallVector<GlobalValue *> Left(Linked);
  for (size_t Before = 0; Before != Left.size();) {
    Before = Left.size();
    erase_if(Left, eraseIfUnused);
  }
}

} // namespace nvptxopt
