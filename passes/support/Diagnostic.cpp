#include "passes/support/Diagnostic.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;

namespace nvptxopt {

static int sourceDiagnosticKind() {
  static const int Kind = getNextAvailablePluginDiagnosticKind();
  return Kind;
}

static std::string spell(StringRef File, unsigned Line, unsigned Column = 0) {
  std::string Place = (File + ":" + Twine(Line)).str();
  return Column ? Place + ":" + std::to_string(Column) : Place;
}

static std::string spell(const DILocation &Location) {
  return spell(Location.getFilename(), Location.getLine(),
               Location.getColumn());
}

static std::string placeOfDefinition(const Value &V) {
  if (const Function *F = enclosingFunction(V))
    if (const DISubprogram *Definition = F->getSubprogram())
      return spell(Definition->getFilename(), Definition->getLine());
  if (const auto *Variable = dyn_cast<GlobalVariable>(&V)) {
    SmallVector<DIGlobalVariableExpression *, 1> Descriptions;
    Variable->getDebugInfo(Descriptions);
    if (!Descriptions.empty()) {
      const DIGlobalVariable *Definition = Descriptions[0]->getVariable();
      return spell(Definition->getFilename(), Definition->getLine());
    }
  }
  return "";
}

const Function *enclosingFunction(const Value &V) {
  if (const auto *I = dyn_cast<Instruction>(&V))
    return I->getFunction();
  if (const auto *Param = dyn_cast<Argument>(&V))
    return Param->getParent();
  return dyn_cast<Function>(&V);
}

SourceDiagnostic::SourceDiagnostic(DiagnosticSeverity Severity, const Value *At,
                                   const Twine &Message)
    : DiagnosticInfo(sourceDiagnosticKind(), Severity), Text(Message.str()) {
  if (!At)
    return;
  if (const Function *F = enclosingFunction(*At))
    Text = "in '" + demangle(F->getName()) + "': " + Text;

  const auto *I = dyn_cast<Instruction>(At);
  const DILocation *Frame = I ? I->getDebugLoc().get() : nullptr;
  Location = Frame ? spell(*Frame) : placeOfDefinition(*At);
  for (; Frame && Frame->getInlinedAt(); Frame = Frame->getInlinedAt())
    Text += "\n" + spell(*Frame->getInlinedAt()) + ": note: '" +
            Frame->getScope()->getSubprogram()->getName().str() +
            "' was inlined here";
}

SourceDiagnostic::SourceDiagnostic(const Message &Said)
    : DiagnosticInfo(sourceDiagnosticKind(), Said.Severity),
      Location(Said.Location), Text(Said.Text) {}

void SourceDiagnostic::print(DiagnosticPrinter &Printer) const {
  if (!Location.empty())
    Printer << Location << ": ";
  Printer << Text;
}

bool SourceDiagnostic::classof(const DiagnosticInfo *Info) {
  return Info->getKind() == sourceDiagnosticKind();
}

static Message messageAt(const DiagnosticInfoWithLocationBase &Info,
                         const Twine &Text) {
  return {
      Info.getSeverity(),
      Info.isLocationAvailable() ? Info.getLocationStr() : "",
      ("in '" + demangle(Info.getFunction().getName()) + "': " + Text).str()};
}

Message messageFor(const DiagnosticInfo &Info) {
  if (const auto *Ours = dyn_cast<SourceDiagnostic>(&Info))
    return {Info.getSeverity(), Ours->location(), Ours->text()};
  if (const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info))
    return messageAt(*Remark,
                     Remark->getMsg() + " [" + Remark->getPassName() + "]");
  if (const auto *Unsupported = dyn_cast<DiagnosticInfoUnsupported>(&Info))
    return messageAt(*Unsupported, Unsupported->getMessage());
  std::string Text;
  raw_string_ostream Out(Text);
  DiagnosticPrinterRawOStream Printer(Out);
  Info.print(Printer);
  return {Info.getSeverity(), "", Text};
}

} // namespace nvptxopt
