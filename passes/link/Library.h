#ifndef NVPTX_OPT_PASSES_LINK_LIBRARY_H
#define NVPTX_OPT_PASSES_LINK_LIBRARY_H

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm {
class IRMover;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

/// One module of library code: a file, or a member of an archive. Only the
/// bodies that are asked for are read.
class Library {
public:
  enum Kind {
    /// From --link: any frontend's output, with state and debug info.
    User,
    Libclc,
    /// libdevice or the built-in run time.
    Support,
  };

  /// `Ordinal` tells this library's private variables from those of others.
  Library(llvm::MemoryBufferRef Content, Kind Origin, unsigned Ordinal)
      : Content(Content), Origin(Origin), Ordinal(Ordinal) {}

  llvm::StringRef name() const { return Content.getBufferIdentifier(); }

  /// Moves in those of `Wanted` that the library defines, with all that they
  /// use, and returns whether there were any. They keep their linkage, so that
  /// later requests share them.
  llvm::Expected<bool> supply(llvm::IRMover &Into,
                              llvm::ArrayRef<std::string> Wanted,
                              const PassOptions &Options);

private:
  llvm::Error open(const llvm::Module &Program, const PassOptions &Options);
  bool claimConstructors(llvm::Module &Program) const;
  llvm::Error prepareUserCode(const llvm::Module &Program,
                              llvm::ArrayRef<std::string> Names,
                              const PassOptions &Options);

  llvm::MemoryBufferRef Content;
  Kind Origin;
  unsigned Ordinal;
  /// Linking uses a module up, so it is opened again for a later request.
  std::unique_ptr<llvm::Module> Source;
  llvm::DataLayout StatedLayout;
  llvm::StringSet<> Asked;
  bool WasLinked = false;
};

} // namespace nvptxopt

#endif
