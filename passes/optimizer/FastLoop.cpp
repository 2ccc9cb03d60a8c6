#include "passes/optimizer/FastLoop.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace nvptxopt {

Value *FastLoop::inTurn(unsigned Turn, Value *Original) const {
  Value *Copy = Copies[Turn].lookup(Original);
  return Copy ? Copy : Original;
}

/// The copy's latch has no terminator yet.
void FastLoop::addTurn(Loop &L) {
  unsigned Turn = Copies.size();
  ValueToValueMapTy &Map = Copies.emplace_back();
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *Block : L.blocks()) {
    Blocks.push_back(CloneBasicBlock(Block, Map, ".fast"));
    Blocks.back()->insertInto(Resume->getParent(), Resume);
    Map[Block] = Blocks.back();
  }
  if (Turn) {
    for (PHINode &Phi : L.getHeader()->phis()) {
      PHINode *Unneeded = copyOf(Turn, &Phi);
      Map[&Phi] =
          inTurn(Turn - 1, Phi.getIncomingValueForBlock(L.getLoopLatch()));
      Unneeded->eraseFromParent();
    }
    BranchInst::Create(Blocks.front(), copyOf(Turn - 1, L.getLoopLatch()));
  }
  remapInstructionsInBlocks(Blocks, Map);
  copyOf(Turn, L.getLoopLatch())->getTerminator()->eraseFromParent();
  // What a scope declares holds for one turn only.
  SmallVector<MDNode *> Scopes;
  identifyNoAliasScopesToClone(L.getBlocks(), Scopes);
  cloneAndAdaptNoAliasScopes(Scopes, Blocks, Resume->getContext(), "fast");
}

FastLoop::FastLoop(Loop &L, unsigned Turns, Instruction &FirstTest,
                   Value *Guard)
    : Bottom(L.getLoopLatch()) {
  assert(Turns && L.isInnermost() && L.getExitingBlock() == L.getLoopLatch());
  BasicBlock *Before = L.getLoopPreheader(), *Header = L.getHeader(),
             *After = L.getExitBlock();
  auto NewBlock = [&](StringRef Name, BasicBlock *Next) {
    return BasicBlock::Create(Header->getContext(), Name, Header->getParent(),
                              Next);
  };
  Preheader = NewBlock("fast.preheader", Header);
  Resume = NewBlock("resume", Header);
  for (unsigned Turn = 0; Turn < Turns; ++Turn)
    addTurn(L);
  unsigned Last = Turns - 1;
  BasicBlock *Top = copyOf(0, Header), *End = copyOf(Last, Bottom),
             *Exit = NewBlock("fast.exit", Resume);

  auto &Test = *cast<BranchInst>(Bottom->getTerminator());
  IRBuilder<> Builder(&Test);
  Before->getTerminator()->eraseFromParent();
  BasicBlock *Tests = NewBlock("fast.tests", Preheader);
  Tests->splice(Tests->end(), Before, std::next(FirstTest.getIterator()),
                Before->end());
  Builder.SetInsertPoint(Before);
  Builder.CreateCondBr(&FirstTest, Tests, Resume);
  Builder.SetInsertPoint(Tests);
  Builder.CreateCondBr(Guard, Preheader, Resume);
  Builder.SetInsertPoint(Preheader);
  Builder.CreateBr(Top);
  Builder.SetInsertPoint(End);
  Latch = Builder.CreateCondBr(Builder.getFalse(), Top, Exit);
  Builder.SetInsertPoint(Exit);
  Builder
      .CreateCondBr(inTurn(Last, Test.getCondition()), Test.getSuccessor(0),
                    Test.getSuccessor(1))
      ->replaceSuccessorWith(Header, Resume);
  for (PHINode &Result : After->phis())
    Result.addIncoming(inTurn(Last, Result.getIncomingValueForBlock(Bottom)),
                       Exit);

  Builder.SetInsertPoint(Resume);
  for (PHINode &Phi : Header->phis()) {
    Value *First = Phi.getIncomingValueForBlock(Before);
    Value *Next = inTurn(Last, Phi.getIncomingValueForBlock(Bottom));
    PHINode *Fast = copyOf(0, &Phi);
    Fast->removeIncomingValueIf([](unsigned) { return true; },
                                /*DeletePHIIfEmpty=*/false);
    Fast->addIncoming(First, Preheader);
    Fast->addIncoming(Next, End);
    PHINode *Reached = Builder.CreatePHI(Phi.getType(), 3);
    Reached->addIncoming(First, Before);
    Reached->addIncoming(First, Tests);
    Reached->addIncoming(Next, Exit);
    Phi.setIncomingValueForBlock(Before, Reached);
    Phi.replaceIncomingBlockWith(Before, Resume);
  }
  Builder.CreateBr(Header);
}

PHINode *FastLoop::newVariable(Value &First, StringRef Name) {
  PHINode *Phi = PHINode::Create(First.getType(), 2, Name, header()->begin());
  Phi->addIncoming(&First, Preheader);
  return Phi;
}

void FastLoop::skipRemainder() {
  auto &Branch = *cast<BranchInst>(exit()->getTerminator());
  Branch.setCondition(ConstantInt::getBool(Branch.getContext(),
                                           Branch.getSuccessor(0) != Resume));
}

} // namespace nvptxopt
