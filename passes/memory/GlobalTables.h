#ifndef NVPTX_OPT_PASSES_MEMORY_GLOBALTABLES_H
#define NVPTX_OPT_PASSES_MEMORY_GLOBALTABLES_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"

namespace nvptxopt {

/// Copies, in global memory, of tables in the constant bank that only this
/// module can name and that nothing can change.
class GlobalTables {
public:
  /// Whether `Pointer` is a fixed offset from such a table.
  static bool canCopy(llvm::Value &Pointer, const llvm::DataLayout &Layout);

  /// The global address of the same bytes. `canCopy` must hold for `Pointer`.
  llvm::Value *addressOf(llvm::IRBuilderBase &Builder, llvm::Value &Pointer);

  /// Erases the originals that nothing reads any more.
  void eraseUnused();

private:
  llvm::MapVector<llvm::GlobalVariable *, llvm::GlobalVariable *> Copies;
};

} // namespace nvptxopt

#endif
