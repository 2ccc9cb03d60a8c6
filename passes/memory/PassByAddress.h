// Rewrites a callee and its calls to pass the address of immutable memory where
// they passed a copy of it, and the edited words of that copy in registers.
//
//   store i32 %n, ptr %copy.at.16                      ; before
//   call void @f(ptr %copy)
//
//   call void @f(ptr %source, i32 %n)                  ; after
//
// The callee rebuilds the copy on entry, and its own turn then forwards it.

#ifndef NVPTX_OPT_PASSES_MEMORY_PASSBYADDRESS_H
#define NVPTX_OPT_PASSES_MEMORY_PASSBYADDRESS_H

#include "passes/memory/Origins.h"

namespace nvptxopt {

/// A piece of the caller's slot that becomes an argument of its own.
struct PassedWord {
  static constexpr int64_t MaxSize = 8;

  ByteRange Bytes;
  bool IsPointer = false;
  /// The callee may change it, and so returns it along with its result.
  bool IsReturned = false;

  auto operator<=>(const PassedWord &) const = default;
};

/// How one argument is to be passed.
struct ArgumentForm {
  /// With `InWords` there is no address, because the words are all there is.
  enum { AsBefore, ByAddress, InWords } Way = AsBefore;
  llvm::Align Alignment;
  /// The callee puts a copy of `Size` bytes together from the address and these
  /// words, which it can then do without.
  std::vector<PassedWord> Words;
  int64_t Size = 0;
  llvm::Align CopyAlignment;

  bool changes() const { return Way != AsBefore; }
  bool operator<(const ArgumentForm &Other) const {
    auto Key = [](const ArgumentForm &Form) {
      return std::tie(Form.Way, Form.Alignment, Form.Words, Form.Size,
                      Form.CopyAlignment);
    };
    return Key(*this) < Key(Other);
  }
};

using CallForm = std::vector<ArgumentForm>;

/// Changes `F` to take its arguments in `Form`, and returns its replacement.
llvm::Function &changeCallee(llvm::Function &F, const CallForm &Form,
                             PassContext &Context);

/// Makes `Call` match. `Sources` has the origin of each argument in `Form`.
void changeCaller(llvm::CallInst &Call, const CallForm &Form,
                  llvm::ArrayRef<std::optional<Origin>> Sources);

/// Turns a kernel's first-class aggregate parameters at `Positions` into byval
/// ones, which have the same launch layout. Returns the kernel's replacement.
llvm::Function &makeByval(llvm::Function &Kernel,
                          llvm::ArrayRef<unsigned> Positions);

} // namespace nvptxopt

#endif
