// The lanes of a warp must reach a barrier, a shuffle or a matrix instruction
// together. Unless it is marked `convergent`, the optimiser may copy it into
// both arms of a branch on the lane. Frontends forget the mark on inline
// assembly and on callers, and LLVM itself lacks it on the matrix intrinsics.
//
// This pass marks those operations, the functions whose bodies are out of
// sight, and then everything that may call a marked function. A function cannot
// have such marks beside convergence tokens, so those are dropped. The back end
// makes no use of them.

#include "passes/nvvm/DriverSymbols.h"
#include "passes/support/PassContext.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

static bool isCollectiveAssembly(StringRef Text) {
  // A call may reach anything, such as a function in file-scope assembly.
  return any_of(std::initializer_list<StringRef>{".sync", ".aligned", "bar.",
                                                 "barrier.", "shfl.", "vote.",
                                                 "activemask", "call ", "call.",
                                                 "call\t", "call("},
                [&](StringRef Piece) { return Text.contains(Piece); });
}

static bool isCollectiveIntrinsic(StringRef Name) {
  return Name.consume_front("llvm.nvvm.") &&
         any_of(std::initializer_list<StringRef>{"mma.", "wmma.", "wgmma.",
                                                 "ldmatrix.", "stmatrix.",
                                                 "movmatrix."},
                [&](StringRef Family) { return Name.starts_with(Family); });
}

static bool isCollective(const CallBase &Call) {
  if (const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return Call.isConvergent() ||
           isCollectiveAssembly(Assembly->getAsmString());
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isIntrinsic() &&
         (Callee->isConvergent() || isCollectiveIntrinsic(Callee->getName()));
}

namespace {

class Marker {
public:
  explicit Marker(PassContext &Context) : Context(Context) {}
  bool run(Module &M);

private:
  void mark(CallBase &Call);
  void markUsersOf(Function &F);

  PassContext &Context;
  SetVector<Function *> Convergent;
  /// The calls through pointers that are not yet marked.
  SmallVector<CallBase *> IndirectCalls;
  bool Changed = false;
};

} // namespace

void Marker::mark(CallBase &Call) {
  Convergent.insert(Call.getFunction());
  if (Call.isConvergent())
    return;
  Context.remark(Call,
                 "marked convergent: threads may have to reach it together");
  Call.setConvergent();
  Changed = true;
}

void Marker::markUsersOf(Function &F) {
  if (F.use_empty())
    return;
  Changed |= !F.isConvergent();
  F.setConvergent();
  for (User *By : F.users())
    if (auto *Call = dyn_cast<CallBase>(By);
        Call && Call->getCalledOperand() == &F)
      mark(*Call);
  if (!IndirectCalls.empty() && F.hasAddressTaken())
    for (CallBase *Call : std::exchange(IndirectCalls, {}))
      mark(*Call);
}

bool Marker::run(Module &M) {
  bool IsLinkedLater = !Context.options().Link.RequireDefinitions;
  for (Function &F : M) {
    if (!F.isIntrinsic() && !isSuppliedByDriver(F.getName()) &&
        (F.isDeclaration() || (IsLinkedLater && F.isInterposable())))
      Convergent.insert(&F);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I)) {
        bool IsIndirect =
            !Call->isInlineAsm() && !isa<Function>(Call->getCalledOperand());
        if (isCollective(*Call) || (IsIndirect && IsLinkedLater))
          mark(*Call);
        else if (IsIndirect)
          IndirectCalls.push_back(Call);
      }
  }
  for (size_t Next = 0; Next < Convergent.size(); ++Next)
    markUsersOf(*Convergent[Next]);
  return Changed;
}

static bool dropConvergenceTokens(Function &F) {
  SmallVector<Instruction *> Tokens;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (isa<ConvergenceControlInst>(I)) {
      Tokens.push_back(&I);
    } else if (Call && Call->getConvergenceControlToken()) {
      CallBase *Plain = CallBase::removeOperandBundle(
          Call, LLVMContext::OB_convergencectrl, Call->getIterator());
      Plain->copyMetadata(*Call);
      Plain->takeName(Call);
      Call->replaceAllUsesWith(Plain);
      Call->eraseFromParent();
    }
  }
  // The token of a loop uses the one outside it.
  for (Instruction *Token : Tokens)
    Token->dropAllReferences();
  for (Instruction *Token : Tokens)
    Token->eraseFromParent();
  return !Tokens.empty();
}

bool inferConvergence(Module &M, PassContext &Context) {
  bool Dropped = count_if(M, dropConvergenceTokens);
  return Marker(Context).run(M) || Dropped;
}

} // namespace nvptxopt
