#include "passes/frontend/dialect/CudaWrappers.h"
#include "passes/utils/Calls.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace nvptxopt {

static StringRef consumeScope(StringRef &Name) {
  return Name.consume_back("_block")    ? "block"
         : Name.consume_back("_system") ? ""
                                        : "device";
}

static std::optional<CudaWrapper> wrapperNamed(StringRef Name) {
  StringRef Scope = consumeScope(Name);
  auto [Type, Operation] = Name.split("Atomic");
  if (!is_contained(
          {"__i", "__u", "__us", "__ll", "__ill", "__ull", "__f", "__d"},
          Type) ||
      !is_contained({"Add", "And", "CAS", "Dec", "Exch", "Inc", "Max", "Min",
                     "Or", "Xor"},
                    Operation))
    return std::nullopt;
  return CudaWrapper{Type.starts_with("__u"), Scope};
}

/// Without optimisation, a wrapper is inlined only as far as the overload that
/// the user called, such as `atomicMin_block(unsigned *, unsigned)`.
static std::optional<CudaWrapper> scopedMinMaxOverload(const Function &F) {
  StringRef Name = nameOfStaticFunction(F);
  StringRef Parameters = F.getName().split(Name).second.split('.').first;
  StringRef Scope = consumeScope(Name);
  if (Scope == "device" || !is_contained({"atomicMin", "atomicMax"}, Name) ||
      !is_contained({"Pii", "Pjj", "Pxx", "Pyy"}, Parameters))
    return std::nullopt;
  return CudaWrapper{is_contained({"Pjj", "Pyy"}, Parameters), Scope};
}

std::optional<CudaWrapper> enclosingWrapper(const Instruction &I) {
  if (const DILocation *Location = I.getDebugLoc())
    if (auto Inlined =
            wrapperNamed(Location->getScope()->getSubprogram()->getName()))
      return Inlined;
  if (auto Own = wrapperNamed(nameOfStaticFunction(*I.getFunction())))
    return Own;
  return scopedMinMaxOverload(*I.getFunction());
}

bool mayHaveLostWrapper(const Instruction &I) {
  const Function &F = *I.getFunction();
  if (F.getSubprogram())
    return false;
  // Until a pass has run, every variable has a stack slot. At -O0 they stay,
  // but the wrappers are inlined all the same.
  return F.hasOptNone() ||
         none_of(F.getEntryBlock(), [](const Instruction &Each) {
           const auto *Slot = dyn_cast<AllocaInst>(&Each);
           return Slot && isAllocaPromotable(Slot);
         });
}

} // namespace nvptxopt
