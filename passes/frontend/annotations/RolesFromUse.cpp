// Only a variable whose handle is taken with llvm.nvvm.texsurf.handle counts.
// One that is merely loaded holds a texture object, and is ordinary memory.

#include "passes/frontend/annotations/Sources.h"
#include "passes/frontend/handles/Handles.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

static Role roleInAssembly(StringRef Text) {
  auto Mentions = [&](std::initializer_list<StringRef> Opcodes) {
    return any_of(Opcodes, [&](StringRef Op) { return Text.contains(Op); });
  };
  bool Texture = Mentions({"tex.", "tld4.", "txq."});
  if (Texture == Mentions({"suld.", "sust.", "sured.", "suq."}))
    return Role::None;
  return Texture ? Role::Texture : Role::Surface;
}

/// CUDA's headers fetch with inline assembly, whose first input is the handle.
static void appendAssemblyOperands(Module &M,
                                   SmallVectorImpl<HandleOperand> &Operands) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && Call->isInlineAsm() && !Call->arg_empty())
        Operands.push_back(
            {&Call->getArgOperandUse(0),
             roleInAssembly(
                 cast<InlineAsm>(Call->getCalledOperand())->getAsmString())});
}

bool inferRolesFromUse(Module &M, Annotations &Known, PassContext &Context) {
  SmallPtrSet<Value *, 16> Seen;
  SmallPtrSet<Value *, 4> Unmarked;
  for (CallInst *Call : handleCalls(M))
    for (Value *Origin : originsOf(*addressInHandleCall(*Call), Seen))
      if (isa<GlobalVariable>(Origin) && Known.roleOf(*Origin) == Role::None)
        Unmarked.insert(Origin);
  if (Unmarked.empty())
    return false;

  SmallVector<HandleOperand> Operands = handleOperands(M);
  appendAssemblyOperands(M, Operands);
  bool Changed = false;
  for (Role R : {Role::Texture, Role::Surface, Role::Sampler}) {
    Seen.clear();
    SmallVector<Value *> Handles, Variables;
    for (auto [Operand, Kind] : Operands)
      if (Kind == R)
        append_range(Handles, originsOf(**Operand, Seen));
    for (Value *Handle : Handles)
      if (Value *Address = addressInHandleCall(*Handle))
        append_range(Variables, originsOf(*Address, Seen));
    for (Value *Variable : Variables)
      if (Unmarked.contains(Variable)) {
        markVariable(*cast<GlobalVariable>(Variable), R, Known,
                     "the use of its handle", Context);
        Changed = true;
      }
  }
  return Changed;
}

} // namespace nvptxopt
