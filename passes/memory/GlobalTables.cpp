#include "passes/memory/GlobalTables.h"
#include "passes/memory/SlotOffsets.h"
#include "passes/nvvm/AddressSpaces.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

/// The variable that `Pointer` is a fixed offset from, or null, and the offset.
static std::pair<GlobalVariable *, int64_t> placeOf(Value &Pointer,
                                                    const DataLayout &Layout) {
  int64_t Offset = 0;
  Value *Base = GetPointerBaseWithConstantOffset(&Pointer, Offset, Layout);
  return {dyn_cast<GlobalVariable>(Base), Offset};
}

bool GlobalTables::canCopy(Value &Pointer, const DataLayout &Layout) {
  GlobalVariable *Table = placeOf(Pointer, Layout).first;
  return Table && isInConstantSpace(*Table) && Table->hasLocalLinkage() &&
         Table->isConstant() && Table->hasDefinitiveInitializer() &&
         !Table->hasSection();
}

Value *GlobalTables::addressOf(IRBuilderBase &Builder, Value &Pointer) {
  const DataLayout &Layout = Builder.GetInsertBlock()->getDataLayout();
  assert(canCopy(Pointer, Layout) && "the pointer is not into a private table");
  auto [Table, Offset] = placeOf(Pointer, Layout);
  GlobalVariable *&Copy = Copies[Table];
  if (!Copy) {
    Copy = new GlobalVariable(
        *Table->getParent(), Table->getValueType(), /*isConstant=*/true,
        GlobalValue::InternalLinkage, Table->getInitializer(),
        Table->getName() + "_global", Table, GlobalValue::NotThreadLocal,
        NVPTXAS::ADDRESS_SPACE_GLOBAL);
    Copy->setAlignment(Table->getPointerAlignment(Layout));
    Copy->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  }
  return addOffset(Builder, Copy, Builder.getInt64(Offset));
}

void GlobalTables::eraseUnused() {
  for (auto [Table, Copy] : Copies.takeVector()) {
    Table->removeDeadConstantUsers();
    if (!Table->use_empty())
      continue;
    Copy->takeName(Table);
    Copy->copyMetadata(Table, /*Offset=*/0);
    Table->eraseFromParent();
  }
}

} // namespace nvptxopt
