#ifndef NVPTX_OPT_TOOL_PTX_LEXER_H
#define NVPTX_OPT_TOOL_PTX_LEXER_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace nvptxopt::ptx {

/// The comments that the back end prints around inline assembly.
constexpr llvm::StringLiteral AssemblyOpening = "// begin inline asm\n",
                              AssemblyClosing = "// end inline asm";

/// What to make of the assembly that users wrote, inline or at file scope.
enum class Assembly {
  /// It is PTX like the rest.
  Read,
  /// Each piece between the comments above is one token, together with them.
  /// No comment in the assembly may imitate the closing one.
  Opaque
};

/// Splits PTX into tokens, each a piece of the text: a word with its dots and
/// double colons, a number, a string, or one other character. Comments and
/// white space are passed over. It accepts any bytes.
class Lexer {
public:
  explicit Lexer(llvm::StringRef Text, Assembly Mode = Assembly::Read);

  /// The next token, which is empty only at the end.
  llvm::StringRef peek() const { return Next; }
  llvm::StringRef take();
  bool takeIf(llvm::StringRef Token);
  bool atEnd() const { return Next.empty(); }

  /// Takes tokens up to and including the first of the characters `Stops` that
  /// stands outside brackets, and returns the text before it.
  llvm::StringRef takeUntil(llvm::StringRef Stops);
  /// Takes the operands of `.loc`, `.file` or `.target`, which no semicolon
  /// ends, and adds them to `Operands`.
  void takeOperandsOf(llvm::StringRef Directive,
                      llvm::SmallVectorImpl<llvm::StringRef> &Operands);

  /// The text from the token `First` to the last one taken.
  llvm::StringRef textFrom(llvm::StringRef First) const;

private:
  llvm::StringRef scan();
  size_t sizeOfAssembly() const;

  llvm::StringRef Rest, Next, Last;
  Assembly Mode;
};

/// Whether the token can name a variable, a function or a label.
bool isName(llvm::StringRef Token);
bool isNumber(llvm::StringRef Token);
inline bool isString(llvm::StringRef Token) { return Token.starts_with("\""); }
inline bool isAssembly(llvm::StringRef Token) {
  return Token.starts_with("//");
}
/// The value of an integer literal, in any of PTX's bases.
std::optional<uint64_t> integerIn(llvm::StringRef Token);

} // namespace nvptxopt::ptx

#endif
