#include "passes/link/reader/Target.h"
#include "passes/link/reader/LayoutChange.h"
#include "passes/support/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

static Triple chooseTriple(StringRef Own, StringRef Requested) {
  if (!Requested.empty())
    return Triple(Triple::normalize(Requested));
  return Triple(Triple(Own).isNVPTX() ? Own : "nvptx64-nvidia-cuda");
}

bool hasShortPointers(const DataLayout &Layout) {
  return Layout.getPointerSizeInBits(NVPTXAS::ADDRESS_SPACE_SHARED) <
         Layout.getPointerSizeInBits(NVPTXAS::ADDRESS_SPACE_GENERIC);
}

static std::string layoutFor(const Triple &Target, bool ShortPointers) {
  return Target.computeDataLayout(ShortPointers ? "shortptr" : "");
}

std::optional<std::string> backEndLayout(StringRef Own, StringRef Layout,
                                         StringRef Requested) {
  auto Stated = expectedToOptional(DataLayout::parse(Layout));
  if (!Stated)
    return std::nullopt;
  return layoutFor(chooseTriple(Own, Requested), hasShortPointers(*Stated));
}

Error checkTriple(const Module &M, StringRef Requested) {
  const Triple &Own = M.getTargetTriple();
  // LLVM prints a triple as it is, so these would break out of its quotes.
  if (any_of(chooseTriple(Own.str(), Requested).str(), [](char Letter) {
        return !isPrint(Letter) || Letter == '"' || Letter == '\\';
      }))
    return createStringError("the target triple holds a quote, a backslash or "
                             "a character that cannot be printed");
  if (Own.empty() || Own.isNVPTX())
    return Error::success();
  std::string Problem = "the module is for " + Own.str();
  // SPIR's generic address space has the number of NVPTX's constant one.
  if (Own.isSPIROrSPIRV() || (Requested.empty() && Own.isGPU()))
    return createStringError(Problem + ", not for NVPTX; compile it with "
                                       "--target=nvptx64-nvidia-cuda");
  if (Requested.empty())
    return createStringError(
        Problem + ", so it is host code, not for NVPTX; ask the frontend for "
                  "its device code (clang: --cuda-device-only)");
  M.getContext().diagnose(SourceDiagnostic(
      DS_Warning, nullptr,
      "'" + M.getModuleIdentifier() + "': " + Problem +
          ", but is compiled for " + Requested + " as -mtriple asks"));
  return Error::success();
}

static Error checkLayoutChanges(ArrayRef<Input> Inputs, const DataLayout &New) {
  for (const Input &In : Inputs)
    if (Error Problem = checkLayoutChange(*In.IR, In.StatedLayout, New))
      return Problem;
  return Error::success();
}

/// Short pointers stay if any input has them, unless only long ones suit all.
static Expected<DataLayout> commonLayout(ArrayRef<Input> Inputs,
                                         const Triple &Target) {
  bool Short = any_of(Inputs, [](const Input &In) {
    return hasShortPointers(In.StatedLayout);
  });
  DataLayout Preferred(layoutFor(Target, Short));
  Error Problem = checkLayoutChanges(Inputs, Preferred);
  if (!Problem)
    return Preferred;
  DataLayout Long(layoutFor(Target, false));
  if (errorToBool(checkLayoutChanges(Inputs, Long)))
    return Problem;
  consumeError(std::move(Problem));
  return Long;
}

static Expected<Triple> commonTriple(ArrayRef<Input> Inputs,
                                     StringRef Requested) {
  const Module *First = nullptr;
  for (const Input &In : Inputs) {
    const Triple &Own = In.IR->getTargetTriple();
    if (!Requested.empty() || Own.empty())
      continue;
    if (!First)
      First = In.IR.get();
    else if (Own.getArch() != First->getTargetTriple().getArch())
      return createStringError("cannot link '" + First->getModuleIdentifier() +
                               "', for " + First->getTargetTriple().str() +
                               ", with '" + In.IR->getModuleIdentifier() +
                               "', for " + Own.str());
  }
  return chooseTriple(First ? First->getTargetTriple().str() : "", Requested);
}

Error unifyTargets(ArrayRef<Input> Inputs, StringRef Requested) {
  Expected<Triple> Target = commonTriple(Inputs, Requested);
  if (!Target)
    return Target.takeError();
  Expected<DataLayout> Layout = commonLayout(Inputs, *Target);
  if (!Layout)
    return Layout.takeError();
  for (const Input &In : Inputs) {
    In.IR->setTargetTriple(*Target);
    changeLayout(*In.IR, In.StatedLayout, *Layout);
  }
  return Error::success();
}

} // namespace nvptxopt
