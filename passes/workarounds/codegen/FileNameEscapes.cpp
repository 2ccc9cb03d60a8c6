// The printer writes a quote in `.file` as `\"`. ptxas ends the string there,
// and reads the rest of the path as PTX.

#include "passes/workarounds/codegen/PrinterFaults.h"

using namespace llvm;

namespace nvptxopt {

/// The printer writes other odd bytes in octal too.
void respellQuotesInPaths(const ptx::Module &M, ptx::Edits &Changes) {
  for (const ptx::SourceFile &File : M.Files)
    for (StringRef Rest = File.Path;
         !(Rest = Rest.substr(Rest.find('\\'))).empty(); Rest = Rest.substr(2))
      if (Rest.starts_with("\\\""))
        Changes.replace(Rest.take_front(2), "\\042");
}

} // namespace nvptxopt
