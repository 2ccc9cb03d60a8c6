#include "passes/utils/DeleteUnused.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace nvptxopt {

void deleteUnused(ArrayRef<Instruction *> Steps) {
  DenseSet<Value *> Unused(llvm::from_range, Steps);
  SmallVector<Value *> Needed;
  for (Instruction *Step : Steps)
    if (!all_of(Step->users(), [&](User *U) { return Unused.contains(U); }))
      Needed.push_back(Step);
  while (!Needed.empty())
    if (Value *Step = Needed.pop_back_val(); Unused.erase(Step))
      append_range(Needed, cast<User>(Step)->operands());

  SmallVector<Instruction *> Dead(make_filter_range(
      Steps, [&](Instruction *Step) { return Unused.contains(Step); }));
  for (Instruction *Step : Dead)
    if (Step->isUsedByMetadata())
      salvageDebugInfo(*Step);
  for (Instruction *Step : Dead)
    Step->dropAllReferences();
  for (Instruction *Step : Dead)
    Step->eraseFromParent();
}

} // namespace nvptxopt
