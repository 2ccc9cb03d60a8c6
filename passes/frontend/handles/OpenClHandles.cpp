#include "passes/frontend/handles/OpenClHandles.h"
#include "passes/frontend/handles/Handles.h"
#include "passes/utils/Mirror.h"
#include "passes/utils/Signature.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

/// clang has normalised coordinates in bit 0, addressing in bits 1 to 3, and
/// the filter in bits 4 and 5. The back end orders and numbers them otherwise.
static std::optional<uint64_t> translateSampler(const Value *Constant) {
  uint64_t Clang = cast<ConstantInt>(Constant)->getLimitedValue();
  enum : uint64_t { Border = 1, Edge, Wrap, Mirror };
  // None (where anything will do), clamp to edge, clamp, repeat, mirrored.
  static constexpr uint64_t Addressing[] = {Edge, Edge, Border, Wrap, Mirror};
  uint64_t Normalised = Clang & 1, Mode = Clang >> 1 & 7, Filter = Clang >> 4;
  if (Mode >= std::size(Addressing) || Filter > 2)
    return std::nullopt;
  uint64_t Linear = Filter == 2;
  return Addressing[Mode] | Normalised << 3 | Linear << 4;
}

static GlobalVariable *createSampler(Module &M, uint64_t Bits) {
  Type *Int64 = Type::getInt64Ty(M.getContext());
  return new GlobalVariable(
      M, Int64, false, GlobalValue::InternalLinkage,
      ConstantInt::get(Int64, Bits), "__sampler_" + Twine(Bits), nullptr,
      GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_GLOBAL);
}

/// Empty unless `V` is a constant or a choice among constants, as when clang's
/// optimiser has merged two calls.
static SmallVector<Value *> constantsOf(Value &V) {
  SmallPtrSet<Value *, 4> Seen;
  SmallVector<Value *> Origins = originsOf(V, Seen);
  if (!all_of(Seen, IsaPred<ConstantInt, SelectInst, PHINode>))
    return {};
  return Origins;
}

bool declareConstantSamplers(Module &M, Annotations &Known,
                             PassContext &Context) {
  Function *Translate = M.getFunction("__translate_sampler_initializer");
  // A library that implements images has its own idea of a sampler.
  if (!Translate || !Translate->isDeclaration())
    return false;

  SmallDenseMap<uint64_t, GlobalVariable *> Samplers;
  auto HandleOf = [&](IRBuilderBase &Builder, Value *V) -> Value * {
    if (!isa<ConstantInt>(V))
      return nullptr;
    uint64_t Bits = translateSampler(V).value_or(0);
    GlobalVariable *&Sampler = Samplers[Bits];
    if (!Sampler) {
      Sampler = createSampler(M, Bits);
      Known.assign(*Sampler, Role::Sampler);
    }
    Value *Handle = createHandle(Builder, *Sampler);
    Context.remark(*Handle, "a constant sampler becomes " + describe(*Sampler));
    return Handle;
  };
  for (CallBase *Call : directCallsTo(*Translate)) {
    if (!isa<CallInst>(Call) || Call->arg_size() != 1 ||
        !Call->getType()->isPointerTy())
      continue;
    SmallVector<Value *> Constants = constantsOf(*Call->getArgOperand(0));
    if (Constants.empty())
      continue;
    if (!all_of(Constants,
                [](Value *V) { return translateSampler(V).has_value(); })) {
      Context.error(*Call, "the constant in " + describe(*Call) +
                               " is no combination of CLK_* sampler flags");
      continue;
    }
    IRBuilder<> Builder(Call);
    Value *Handle = Mirror(Builder.getInt64Ty(), HandleOf)
                        .valueFor(Call->getArgOperand(0), Call);
    Call->replaceAllUsesWith(Builder.CreateIntToPtr(Handle, Call->getType()));
    Call->eraseFromParent();
  }
  return !Samplers.empty();
}

} // namespace nvptxopt
