#include "passes/utils/Mirror.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace nvptxopt {

Value *Mirror::valueFor(Value *V, Instruction *Before) {
  Value *Result = start(V, Before);
  while (!Unfinished.empty())
    finish(Unfinished.pop_back_val());
  return Result;
}

Value *Mirror::start(Value *V, Instruction *Before) {
  IRBuilder<> Builder(Before);
  for (SmallPtrSet<Value *, 4> Seen; Seen.insert(V).second;
       V = cast<User>(V)->getOperand(0)) {
    if (Value *Known = StandIn(Builder, V))
      return Known;
    if (isa<SelectInst, PHINode>(V))
      return startChoice(cast<Instruction>(V));
  }
  // Only unreachable code can cast a value to itself.
  return PoisonValue::get(Ty);
}

Value *Mirror::startChoice(Instruction *Choice) {
  auto [Known, IsNew] = Mirrored.try_emplace(Choice);
  if (!IsNew)
    return Known->second;
  IRBuilder<> Builder(Choice);
  Value *Later = PoisonValue::get(Ty);
  if (isa<PHINode>(Choice))
    Known->second = Builder.CreatePHI(Ty, Choice->getNumOperands());
  else
    Known->second =
        Builder.Insert(SelectInst::Create(Choice->getOperand(0), Later, Later));
  Unfinished.push_back(Choice);
  return Known->second;
}

void Mirror::finish(Instruction *Choice) {
  Instruction *Copy = Mirrored.lookup(Choice);
  auto *Phi = dyn_cast<PHINode>(Choice);
  if (!Phi) {
    for (unsigned Arm : {1, 2})
      Copy->setOperand(Arm, start(Choice->getOperand(Arm), Copy));
    return;
  }
  // A block that comes in twice must bring the same value.
  SmallDenseMap<BasicBlock *, Value *> Brought;
  for (auto [V, Block] : zip(Phi->incoming_values(), Phi->blocks())) {
    Value *&Incoming = Brought[Block];
    if (!Incoming)
      Incoming = start(V, Block->getTerminator());
    cast<PHINode>(Copy)->addIncoming(Incoming, Block);
  }
}

} // namespace nvptxopt
