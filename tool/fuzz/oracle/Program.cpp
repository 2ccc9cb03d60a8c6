#include "tool/fuzz/oracle/Program.h"
#include "passes/nvvm/Kernels.h"
#include "tool/fuzz/oracle/Jit.h"
#include "tool/fuzz/oracle/Translator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace nvptxopt::oracle {

const Kernel *Program::findKernel(const std::string &Name) const {
  auto Found = find_if(
      Kernels, [&](const Kernel &K) { return Name.empty() || K.Name == Name; });
  return Found == Kernels.end() ? nullptr : &*Found;
}

static Expected<std::unique_ptr<Module>> parse(const std::string &IR,
                                               LLVMContext &Context) {
  Triple Target;
  ParserCallbacks ChooseLayout([&](StringRef OwnTriple, StringRef OwnLayout) {
    Target = Triple(OwnTriple.empty() ? "nvptx64-nvidia-cuda" : OwnTriple);
    return OwnLayout.empty() ? Target.computeDataLayout() : OwnLayout.str();
  });
  SMDiagnostic Problem;
  std::unique_ptr<Module> M =
      parseIR(MemoryBufferRef(IR, "oracle"), Problem, Context, ChooseLayout);
  if (!M)
    return createStringError("invalid IR: " + Problem.getMessage() +
                             " in: " + Problem.getLineContents());
  M->setTargetTriple(Target);
  StripDebugInfo(*M);
  std::string Problems;
  raw_string_ostream Out(Problems);
  if (verifyModule(*M, &Out))
    return createStringError("invalid IR: " + Problems);
  return M;
}

static Error checkModelled(const Module &M) {
  if (M.getTargetTriple().getArch() != Triple::nvptx64)
    return createStringError("a target without 64-bit NVPTX pointers");
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (I.isSpecialTerminator() || I.isEHPad())
        return createStringError(Twine("'") + I.getOpcodeName() + "'");
  return Error::success();
}

static std::optional<Dim3> requiredThreads(const Function &Kernel) {
  SmallVector<StringRef> Extents;
  SplitString(Kernel.getFnAttribute("nvvm.reqntid").getValueAsString(), Extents,
              ", ");
  if (Extents.empty())
    return std::nullopt;
  Dim3 Size;
  for (auto [Text, Extent] :
       zip(Extents, std::array{&Size.X, &Size.Y, &Size.Z}))
    if (Text.getAsInteger(0, *Extent))
      return std::nullopt;
  return Size;
}

static Function *createEntry(Function &Kernel) {
  IRBuilder<> B(Kernel.getContext());
  Function *Entry =
      Function::Create(FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
                       Function::PrivateLinkage, "", Kernel.getParent());
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Entry));
  SmallVector<Value *> Values;
  for (Argument &Param : Kernel.args()) {
    Value *Slot =
        B.CreateConstGEP1_32(B.getPtrTy(), Entry->getArg(0), Param.getArgNo());
    // A pointer may be shorter than the host's.
    Type *T = Param.getType();
    Value *Stored = B.CreateAlignedLoad(
        T->isPointerTy() ? Kernel.getDataLayout().getIntPtrType(T) : T,
        B.CreateLoad(B.getPtrTy(), Slot), Align(1));
    Values.push_back(B.CreateBitOrPointerCast(Stored, T));
  }
  B.CreateCall(&Kernel, Values);
  B.CreateRetVoid();
  return Entry;
}

/// Leaves nothing but plain, local functions and the intrinsics they call.
static void stripForHost(Module &M) {
  for (GlobalVariable &Variable : M.globals())
    Variable.dropAllReferences();
  auto Erase = [](auto &&Symbols) {
    for (auto &Symbol : make_early_inc_range(Symbols)) {
      Symbol.replaceAllUsesWith(PoisonValue::get(Symbol.getType()));
      Symbol.eraseFromParent();
    }
  };
  Erase(M.aliases());
  Erase(M.ifuncs());
  Erase(M.globals());
  for (NamedMDNode &Node : make_early_inc_range(M.named_metadata()))
    if (&Node == M.getModuleFlagsMetadata())
      Node.clearOperands();
    else
      Node.eraseFromParent();
  M.setModuleInlineAsm("");

  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    F.removeDeadConstantUsers();
    F.setAttributes({});
    F.setDoesNotThrow();
    F.setCallingConv(CallingConv::C);
    F.setVisibility(GlobalValue::DefaultVisibility);
    F.setLinkage(GlobalValue::PrivateLinkage);
    F.setName("");
    F.setComdat(nullptr);
    F.setSection("");
    F.setPersonalityFn(nullptr);
    F.clearMetadata();
  }
}

Expected<Program> loadProgram(const std::string &IR, Semantics Rules,
                              const std::string &AlsoKernel) {
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> Parsed = parse(IR, Context);
  if (!Parsed)
    return Parsed.takeError();
  Module &M = **Parsed;
  if (Error Failure = checkModelled(M))
    return Failure;
  if (Rules == Semantics::BackEnd)
    lowerArguments(M);

  Program Code{{}, Rules};
  Addresses Symbols(M);
  if (Error Failure = Symbols.layOut(Code))
    return Failure;

  // The table of host addresses has the routines, then the kernels' entries.
  auto Functions = to_vector(make_pointer_range(M));
  SmallVector<Constant *> Table, Entries;
  Translator ToHost(M, hostLayout(), Symbols, Code);
  for (auto [Index, F] : enumerate(Functions)) {
    Table.push_back(F->isDeclaration() ? Constant::getNullValue(F->getType())
                                       : F);
    if (F->isDeclaration())
      continue;
    ToHost.translate(*F, Index);
    if (isKernel(*F) || (F->hasName() && F->getName() == AlsoKernel)) {
      Code.Kernels.push_back(
          {F->getName().str(), signatureOf(*F), requiredThreads(*F)});
      Entries.push_back(createEntry(*F));
    }
  }
  Table.append(Entries);
  stripForHost(M);

  Expected<HostCode> Compiled = compileForHost(M, Table);
  if (!Compiled)
    return Compiled.takeError();
  void *const *Next = Compiled->Functions;
  for (Routine &R : Code.Routines)
    R.Code = *Next++;
  for (Kernel &K : Code.Kernels)
    K.Entry = reinterpret_cast<decltype(K.Entry)>(*Next++);
  Code.CodeOwner = std::move(Compiled->Owner);
  return Code;
}

} // namespace nvptxopt::oracle
