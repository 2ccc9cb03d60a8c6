// ptxas rejects a non-ASCII byte even in a comment.

#include "passes/workarounds/codegen/PrinterFaults.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptxopt {

/// Symbols are ASCII by now and strings are escaped, so such bytes stand only
/// in users' assembly. No assembly that ptxas accepts is changed.
void replaceUnreadableBytes(std::string &Ptx) {
  for (char &Byte : Ptx)
    Byte = isASCII(Byte) ? Byte : '?';
}

} // namespace nvptxopt
