#include "passes/analysis/InstructionOrder.h"

#include "llvm/IR/BasicBlock.h"

using namespace llvm;

namespace nvptxopt {

std::pair<int64_t, int64_t>
InstructionOrder::placeOf(const Instruction &I) const {
  int64_t Steps = 0;
  for (const Instruction *Next = &I; Next; Next = Next->getNextNode(), ++Steps)
    if (auto Found = Numbers.find(Next); Found != Numbers.end())
      return {Found->second, -Steps};
  return {INT64_MAX, -Steps};
}

bool InstructionOrder::comesBefore(const Instruction &A, const Instruction &B) {
  if (Numbered.insert(A.getParent()).second)
    for (auto [Number, I] : enumerate(*A.getParent()))
      Numbers[&I] = int64_t(Number);
  return placeOf(A) < placeOf(B);
}

} // namespace nvptxopt
