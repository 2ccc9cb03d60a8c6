#ifndef NVPTX_OPT_TOOL_FUZZ_EXECUTOR_CONSTANTS_H
#define NVPTX_OPT_TOOL_FUZZ_EXECUTOR_CONSTANTS_H

#include "tool/fuzz/executor/Type.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace nvptxopt::executor {

/// Tokens that are taken from the front.
struct Cursor {
  llvm::StringRef peek(size_t Ahead = 0) const {
    return Ahead < Rest.size() ? Rest[Ahead] : "";
  }
  llvm::StringRef take() { return Rest.empty() ? "" : Rest.consume_front(); }
  bool takeIf(llvm::StringRef Token) {
    return peek() == Token && !take().empty();
  }

  llvm::ArrayRef<llvm::StringRef> Rest;
};

/// What the name of a function or of a static variable stands for.
struct Symbol {
  /// An address in `Home`, or the handle of a texture.
  uint64_t Value = 0;
  Space Home = Space::Generic;
};

using SymbolFinder = llvm::function_ref<std::optional<Symbol>(llvm::StringRef)>;

/// Takes a constant expression, and gives its bits as an operand of type `T`.
std::optional<uint64_t> takeConstant(Cursor &Tokens, Type T, SymbolFinder Find);

} // namespace nvptxopt::executor

#endif
