#ifndef NVPTX_OPT_PASSES_LOWER_COPYALIGNMENT_H
#define NVPTX_OPT_PASSES_LOWER_COPYALIGNMENT_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Alignment.h"

namespace llvm {
class DataLayout;
class GlobalVariable;
class Module;
class Value;
} // namespace llvm

namespace nvptxopt {

/// No access is wider, so no object is aligned further for the sake of one.
inline constexpr llvm::Align WidestAccess = llvm::Align::Constant<16>();

using VariableSet = llvm::DenseSet<const llvm::GlobalVariable *>;

/// The shared and constant variables that must keep their alignment, because
/// padding could take a kernel or the module past ptxas's limit for the space.
VariableSet variablesWithoutRoom(const llvm::Module &M);

/// Aligns the shared variables behind a pointer as far as an access assumes.
/// Kernels read a shared array of floats as float4, because nvcc does this.
bool alignSharedAsPromised(const llvm::Value &Pointer, llvm::Align Promised,
                           const VariableSet &Pinned);

/// How far a pointer is aligned, or could be if its object were moved.
class PointerAlignment {
public:
  /// `Promised` is what an access through the pointer already says. The
  /// variables in `Pinned` are not moved.
  PointerAlignment(llvm::Value &Pointer, llvm::MaybeAlign Promised,
                   const llvm::DataLayout &Layout, const VariableSet &Pinned);

  llvm::Align achievable() const;
  /// Aligns the object up to `Wanted`, as far as that helps the pointer, and
  /// returns the pointer's alignment.
  llvm::Align raiseTo(llvm::Align Wanted);

private:
  llvm::Value *Object;
  bool IsMovable = false;
  /// Of the pointer now, and of its offset from the object.
  llvm::Align Known, OfOffset;
};

} // namespace nvptxopt

#endif
