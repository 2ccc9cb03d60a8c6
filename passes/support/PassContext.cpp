#include "passes/support/PassContext.h"
#include "passes/nvvm/Annotations.h"
#include "passes/support/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace nvptxopt {

bool PassParameters::has(StringRef Name) const {
  return is_contained(split(Text, ';'), Name);
}

namespace {

struct AnnotationsAnalysis : AnalysisInfoMixin<AnnotationsAnalysis> {
  using Result = Annotations;
  static inline AnalysisKey Key;

  static Result run(Module &M, ModuleAnalysisManager &) { return Result(M); }
};

} // namespace

FunctionAnalysisManager &PassContext::analyses() const {
  return Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
}

Annotations &PassContext::annotations() const {
  return moduleResult<AnnotationsAnalysis>();
}

void PassContext::invalidate(Function &F) const {
  analyses().clear(F, F.getName());
}

void PassContext::invalidateModule() const {
  Analyses.invalidate(M, PreservedAnalyses::none());
}

template <typename Remark>
static void emitRemark(const char *PassName, const Module &M, const Value &At,
                       const Twine &Message) {
  auto Emit = [&](const auto *Subject) {
    Remark Emitted(PassName, PassName, Subject);
    Emitted << Message.str() << typename Remark::setExtraArgs();
    // LLVM keeps only the block, but the diff page shows remarks by their line.
    if (const auto *I = dyn_cast<Instruction>(&At))
      Emitted << typename Remark::Argument(
          "InstructionIndex",
          std::distance(I->getParent()->begin(), I->getIterator()));
    if (isa<GlobalVariable>(At))
      Emitted << typename Remark::Argument("Variable", At.getName());
    M.getContext().diagnose(Emitted);
  };
  if (const auto *I = dyn_cast<Instruction>(&At))
    return Emit(I);
  if (const Function *F = enclosingFunction(At))
    return Emit(F);
  // LLVM has no remark without a function, so a variable borrows the first.
  if (!M.empty())
    Emit(&*M.begin());
}

bool PassContext::remarksEnabled() const {
  LLVMContext &Context = M.getContext();
  return Context.getLLVMRemarkStreamer() ||
         Context.getDiagHandlerPtr()->isAnyRemarkEnabled(PassName);
}

void PassContext::remark(const Value &At, const Twine &Message) const {
  if (remarksEnabled())
    emitRemark<OptimizationRemark>(PassName, M, At, Message);
}

void PassContext::missed(const Value &At, const Twine &Message) const {
  if (remarksEnabled())
    emitRemark<OptimizationRemarkMissed>(PassName, M, At, Message);
}

void PassContext::warning(const Value &At, const Twine &Message) const {
  M.getContext().diagnose(SourceDiagnostic(DS_Warning, &At, Message));
}

void PassContext::warning(const Twine &Message) const {
  M.getContext().diagnose(SourceDiagnostic(DS_Warning, nullptr, Message));
}

void PassContext::error(const Value &At, const Twine &Message) const {
  M.getContext().diagnose(SourceDiagnostic(DS_Error, &At, Message));
}

void PassContext::error(const Twine &Message) const {
  M.getContext().diagnose(SourceDiagnostic(DS_Error, nullptr, Message));
}

std::string describe(const Value &V) {
  if (isa<GlobalValue>(V))
    return "'" + demangle(V.getName()) + "'";
  if (const auto *Param = dyn_cast<Argument>(&V))
    return "parameter " + std::to_string(Param->getArgNo() + 1);
  std::string Text;
  raw_string_ostream(Text) << V;
  return "'" + StringRef(Text).split(", !").first.trim().str() + "'";
}

} // namespace nvptxopt
