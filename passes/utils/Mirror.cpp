#include "passes/utils/Mirror.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace nvptxopt {

bool Mirror::isRepeated(const Value &V) const {
  return isa<SelectInst, PHINode>(V) ||
         (isa<GetElementPtrInst>(V) && Ty->isPointerTy());
}

Value *Mirror::valueFor(Value *V, Instruction *Before) {
  Value *Result = find(V, Before);
  finish();
  return Result;
}

Value *Mirror::find(Value *V, Instruction *Before) {
  IRBuilder<> Builder(Before);
  for (SmallPtrSet<Value *, 4> Seen; Seen.insert(V).second;
       V = cast<User>(V)->getOperand(0)) {
    if (Value *Known = StandIn(Builder, V))
      return Known;
    if (isRepeated(*V))
      return start(*cast<Instruction>(V));
  }
  // Only unreachable code can cast a value to itself.
  return PoisonValue::get(Ty);
}

Instruction *Mirror::start(Instruction &Step) {
  assert(isRepeated(Step) && "this kind of instruction is not repeated");
  Instruction *&Copy = Copies[&Step];
  if (Copy)
    return Copy;
  Copy = Step.clone();
  Copy->mutateType(Ty);
  Copy->insertAfter(Step.getIterator());
  if (Ty->isPointerTy())
    Copy->setName(Step.getName());
  Unfinished.push_back(Copy);
  return Copy;
}

void Mirror::finishPhi(PHINode &Copy) {
  // A block that comes in twice must bring the same value.
  SmallDenseMap<BasicBlock *, Value *> Brought;
  for (Use &Incoming : Copy.incoming_values()) {
    BasicBlock *Block = Copy.getIncomingBlock(Incoming);
    Value *&New = Brought[Block];
    if (!New)
      New = find(Incoming, Block->getTerminator());
    Incoming.set(New);
  }
}

void Mirror::finish() {
  while (!Unfinished.empty()) {
    Instruction *Copy = Unfinished.pop_back_val();
    if (auto *Phi = dyn_cast<PHINode>(Copy))
      finishPhi(*Phi);
    else if (isa<GetElementPtrInst>(Copy))
      Copy->setOperand(0, find(Copy->getOperand(0), Copy));
    else
      for (Use &Arm : drop_begin(Copy->operands()))
        Arm.set(find(Arm, Copy));
  }
}

} // namespace nvptxopt
