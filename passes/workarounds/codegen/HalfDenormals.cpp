#include "passes/workarounds/codegen/HalfDenormals.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

HalfDenormals::HalfDenormals(const Module &M) {
  for (const Function &F : M) {
    FloatsFlush |= F.getDenormalMode(APFloat::IEEEsingle()).Output ==
                   DenormalMode::PreserveSign;
    if (F.isIntrinsic() && F.getName().contains(".ftz") &&
        F.getName().contains("f16") && !F.use_empty())
      FlushingIntrinsics += F.getName();
  }
}

bool HalfDenormals::wasAskedFor(StringRef Mnemonic) const {
  // In a conversion, the flag is about the float.
  StringRef Operation = Mnemonic.split('.').first;
  return Operation == "cvt" ||
         StringRef(FlushingIntrinsics).contains(Operation);
}

void HalfDenormals::restoreIn(std::string &Ptx) const {
  if (!FloatsFlush || Ptx.empty())
    return;
  constexpr StringLiteral Flag = ".ftz";
  std::string Restored;
  bool InAssembly = false;
  for (StringRef Line : split(StringRef(Ptx).drop_back(), '\n')) {
    if (Line.ends_with(" inline asm"))
      InAssembly = Line.ends_with("begin inline asm");
    StringRef Mnemonic = getToken(Line).first;
    if (!InAssembly && Mnemonic.contains(Flag) &&
        (Mnemonic.ends_with(".f16") || Mnemonic.ends_with(".f16x2")) &&
        !wasAskedFor(Mnemonic)) {
      Restored += Line.split(Flag).first;
      Line = Line.split(Flag).second;
    }
    (Restored += Line) += '\n';
  }
  Ptx = std::move(Restored);
}

} // namespace nvptxopt
