// Symbols that nothing defines. ptxas names only the first such function, and
// quietly gives such a variable storage of its own.

#include "passes/nvvm/Annotations.h"
#include "passes/nvvm/DriverSymbols.h"
#include "passes/nvvm/Kernels.h"
#include "passes/nvvm/Marks.h"
#include "passes/verify/Checks.h"
#include "passes/verify/LiveCode.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

static bool isUnresolved(const GlobalValue &Symbol) {
  if (!Symbol.isDeclarationForLinker() || mark::wasReportedMissing(Symbol))
    return false;
  StringRef Name = Symbol.getName();
  if (const auto *F = dyn_cast<Function>(&Symbol))
    return !F->isIntrinsic() && !isSuppliedByDriver(Name) &&
           Name != "__nvvm_reflect" && Name != "__nvvm_reflect_ocl";
  // The launch supplies dynamic shared memory.
  return Symbol.getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED;
}

static StringRef hintFor(const GlobalValue &Symbol) {
  std::string Demangled = demangle(Symbol.getName());
  auto StartsWithAny = [&](std::initializer_list<StringRef> Prefixes) {
    return any_of(Prefixes, [&](StringRef Prefix) {
      return StringRef(Demangled).starts_with(Prefix);
    });
  };
  bool IsSampler = Demangled == "__translate_sampler_initializer";
  bool IsImage = StartsWithAny({"read_image", "write_image", "get_image_"});
  if ((IsSampler || IsImage) && usesCudaInterface(*Symbol.getParent()))
    return "OpenCL's images need its driver interface; compile with "
           "--target=nvptx64-nvidia-nvcl";
  if (IsSampler)
    return "a sampler must be a parameter of the kernel or a constant";
  if (IsImage)
    return "reads of read_write images, and depth, multi-sample and mipmapped "
           "images, are not supplied; read from a read_only image or a buffer";
  if (StartsWithAny({"__kmpc_", "omp_", "__llvm_omp_", "__omp_rtl_"}))
    return "OpenMP needs its device run time; pass its bitcode with "
           "--link=libomptarget-nvptx.bc";
  if (StartsWithAny({"__cxa_throw", "__cxa_allocate_exception", "_Unwind_"}))
    return "a GPU has no exceptions; compile with -fno-exceptions";
  if (StartsWithAny({"cudaLaunch", "cudaGetParameterBuffer", "__cudaCDP"}))
    return "launching a kernel from a kernel needs --relocatable, and a link "
           "with libcudadevrt.a";
  return "";
}

static std::string placeOf(const Instruction *I) {
  const DILocation *Place = I ? I->getDebugLoc().get() : nullptr;
  if (!Place)
    return "";
  return (" at " + Place->getFilename() + ":" + Twine(Place->getLine())).str();
}

void checkUnresolvedSymbols(const ReachedSymbols &Used, PassContext &Context) {
  std::string List;
  unsigned Count = 0;
  SmallSetVector<StringRef, 4> Hints;
  std::optional<Annotations> Roles;
  for (const auto &[Symbol, User, At] : Used.entries()) {
    if (!isUnresolved(*Symbol))
      continue;
    if (!Roles)
      Roles.emplace(*Symbol->getParent());
    if (Roles->isHandle(*Symbol))
      continue;
    ++Count;
    List += "\n  " + describe(*Symbol) + ", used by " + describe(*User) +
            placeOf(At);
    if (StringRef Hint = hintFor(*Symbol); !Hint.empty())
      Hints.insert(Hint);
  }
  if (!Count)
    return;
  Hints.insert("add the file with the definition as an input or with --link, "
               "or pass --relocatable if the PTX will be linked later");
  for (StringRef Hint : Hints)
    List += "\nnote: " + Hint.str();
  Context.error(Twine(Count) + " unresolved symbol" + (Count > 1 ? "s:" : ":") +
                List);
}

} // namespace nvptxopt
