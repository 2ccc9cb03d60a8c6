// The first variable in constant memory lies at offset 0, so a pointer to it
// equals plain null, as in OpenCL's `if (table)` for a `__constant` pointer.
// The host writes such variables by name, so they cannot be padded as shared
// ones are. This pass puts a variable of its own at offset 0 instead:
//
//   @constant$first = weak addrspace(4) global i8 0, align 8
//
// ptxas lays out the visible variables first, in their order. With -c or -g it
// goes by falling alignment. So the new one is visible, comes first, and is the
// most aligned.

#include "passes/abi/NullTests.h"
#include "passes/nvvm/Kernels.h"
#include "passes/nvvm/OpenCl.h"
#include "passes/nvvm/Variables.h"
#include "passes/support/PassContext.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

static constexpr unsigned Bank = NVPTXAS::ADDRESS_SPACE_CONST;
static constexpr StringLiteral GuardName = "constant$first";

/// Whether the instruction may compare the address of a variable with null.
static bool mayTestVariable(Instruction &I) {
  Value *Pointer = pointerTestedForNull(I, Bank);
  if (!Pointer)
    return false;
  const auto *Param = dyn_cast<Argument>(getUnderlyingObject(Pointer));
  return !Param || !isKernel(*Param->getParent());
}

/// Any module may come first in a later link, and another may test a pointer to
/// its variables. Outside OpenCL that is so rare that a full bank is no error.
static bool othersMayTest(const Module &M, Align GuardAlignment) {
  if (isOpenCl(M))
    return true;
  uint64_t Bytes = 0;
  for (const GlobalVariable &Variable : M.globals())
    if (Variable.getAddressSpace() == Bank && Variable.getName() != GuardName &&
        !Variable.isDeclarationForLinker() && !isCompilerMetadata(Variable))
      Bytes +=
          alignTo(M.getDataLayout().getTypeAllocSize(Variable.getValueType()),
                  declaredAlignment(Variable));
  return Bytes && Bytes + GuardAlignment.value() <= ConstantBankBytes;
}

bool reserveConstantNull(Module &M, PassContext &Context) {
  GlobalVariable *Guard = M.getNamedGlobal(GuardName);
  Align Alignment;
  bool HasVariables = false;
  for (GlobalVariable &Variable : M.globals())
    if (Variable.getAddressSpace() == Bank && &Variable != Guard) {
      HasVariables = true;
      Alignment =
          std::max(Alignment, Align(2 * declaredAlignment(Variable).value()));
    }
  bool OthersMayTest =
      Context.options().Link.Relocatable && othersMayTest(M, Alignment);
  if (!HasVariables || (!OthersMayTest && none_of(M, [](Function &F) {
        return any_of(instructions(F), mayTestVariable);
      })))
    return false;
  if (Guard && Guard == &*M.global_begin() && Guard->getAlign() == Alignment &&
      Guard->hasWeakLinkage())
    return false;

  Type *Byte = Type::getInt8Ty(M.getContext());
  if (Guard)
    M.removeGlobalVariable(Guard);
  else
    Guard = new GlobalVariable(Byte, /*isConstant=*/false,
                               GlobalValue::WeakAnyLinkage,
                               Constant::getNullValue(Byte), GuardName,
                               GlobalValue::NotThreadLocal, Bank);
  M.insertGlobalVariable(M.global_begin(), Guard);
  Guard->setLinkage(GlobalValue::WeakAnyLinkage);
  Guard->setAlignment(Alignment);
  Context.remark(*Guard, "reserves offset 0 of constant memory, so that no "
                         "variable's address is null");
  return true;
}

} // namespace nvptxopt
