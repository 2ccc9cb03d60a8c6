#ifndef NVPTX_OPT_PASSES_SUPPORT_DIAGNOSTIC_H
#define NVPTX_OPT_PASSES_SUPPORT_DIAGNOSTIC_H

#include "llvm/IR/DiagnosticInfo.h"

namespace nvptxopt {

/// A diagnostic as plain text, which can outlive its LLVMContext.
struct Message {
  llvm::DiagnosticSeverity Severity;
  /// "file:line:column", or empty.
  std::string Location;
  std::string Text;
};

Message messageFor(const llvm::DiagnosticInfo &Info);

/// An error or warning from a pass, traced to the user's source.
class SourceDiagnostic : public llvm::DiagnosticInfo {
public:
  /// `At` may be null, for a message about the whole module.
  SourceDiagnostic(llvm::DiagnosticSeverity Severity, const llvm::Value *At,
                   const llvm::Twine &Message);
  explicit SourceDiagnostic(const Message &Said);

  /// "file:line:column", or empty without debug info.
  const std::string &location() const { return Location; }
  /// The message, then a line for each call that it was inlined through.
  const std::string &text() const { return Text; }

  void print(llvm::DiagnosticPrinter &Printer) const override;
  static bool classof(const llvm::DiagnosticInfo *Info);

private:
  std::string Location;
  std::string Text;
};

/// The function that a value is, or is part of; otherwise null.
const llvm::Function *enclosingFunction(const llvm::Value &V);

} // namespace nvptxopt

#endif
