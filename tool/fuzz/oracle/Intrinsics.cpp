// The part of the translator that models intrinsics and inline PTX.

#include "tool/fuzz/oracle/Translator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace nvptxopt::oracle {

Value *Translator::specialRegister(StringRef Name) {
  auto Read = [&](runtime::Register Which, unsigned Axis) {
    return call(runtime::readRegister, B.getInt64Ty(),
                {number(Which), number(Axis)});
  };
  if (Name == "warpsize")
    return number(WarpSize);
  if (Name == "laneid")
    return Read(runtime::Lane, 0);
  auto [Base, Axis] = Name.split('.');
  auto Which = StringSwitch<std::optional<runtime::Register>>(Base)
                   .Case("tid", runtime::ThreadId)
                   .Case("ntid", runtime::ThreadCount)
                   .Case("ctaid", runtime::BlockId)
                   .Case("nctaid", runtime::BlockCount)
                   .Default(std::nullopt);
  if (!Which || Axis == "w")
    return nullptr;
  return Read(*Which, Axis.front() - 'x');
}

bool Translator::translateMemoryIntrinsic(CallInst &Call) {
  auto *Write = dyn_cast<MemIntrinsic>(&Call);
  if (!Write)
    return false;
  Value *To = Write->getRawDest(), *Size = widen(Write->getLength());
  Value *HowTo = access(To, 0, Write->getDestAlign(), Use::Write);
  if (auto *Copy = dyn_cast<MemTransferInst>(Write)) {
    Value *From = Copy->getRawSource();
    call(runtime::copy,
         {To, HowTo, From, access(From, 0, Copy->getSourceAlign(), Use::Read),
          Size, number(isa<MemMoveInst>(Copy))});
  } else {
    call(runtime::fill, {To, HowTo, widen(Call.getArgOperand(1)), Size});
  }
  Call.eraseFromParent();
  return true;
}

/// A fetch gives a hash of the handle and the coordinates, which is enough to
/// tell whether the same texel of the same texture was asked for.
void Translator::translateTextureAccess(CallInst &Call) {
  Value *Hash = number(xxh3_64bits(Call.getCalledFunction()->getName()));
  auto Mix = [&](Value *V) {
    Value *Bits =
        B.CreateBitCast(V, B.getIntNTy(V->getType()->getScalarSizeInBits()));
    return Hash = call(mix, B.getInt64Ty(), {Hash, widen(Bits)});
  };
  auto Texel = [&](Type *T) {
    Value *Bits = Mix(number(1));
    return T->isIntegerTy() ? B.CreateTrunc(Bits, T)
                            : B.CreateSIToFP(B.CreateAnd(Bits, 0xffff), T);
  };
  for (Value *Operand : Call.args())
    Mix(Operand);

  Value *Result = nullptr;
  if (auto *Struct = dyn_cast<StructType>(Call.getType())) {
    Result = PoisonValue::get(Struct);
    for (auto [I, Member] : enumerate(Struct->elements()))
      Result = B.CreateInsertValue(Result, Texel(Member), I);
  } else if (Call.getType()->isVoidTy()) {
    call(runtime::writeSurface, {Hash});
  } else {
    Result = Texel(Call.getType());
  }
  replace(Call, Result);
}

static bool startsWithAny(StringRef Name,
                          std::initializer_list<StringRef> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
}

static std::optional<Space> spaceNamed(StringRef Name) {
  return StringSwitch<std::optional<Space>>(Name)
      .Case("global", Space::Global)
      .Case("shared", Space::Shared)
      .Case("const", Space::Constant)
      .Case("local", Space::Local)
      .Case("param", Space::Param)
      .Default(std::nullopt);
}

/// `Name` is that of an intrinsic or of a PTX instruction.
bool Translator::translateScopedAtomic(CallInst &Call, StringRef Name) {
  using Operation = AtomicRMWInst::BinOp;
  bool IsFloat = Call.getType()->isFloatingPointTy();
  bool IsUnsigned = Name.contains(".u32") || Name.contains(".u64");
  for (StringRef Word : split(Name, '.')) {
    Operation Kind =
        StringSwitch<Operation>(Word)
            .Case("add", IsFloat ? Operation::FAdd : Operation::Add)
            .Case("and", Operation::And)
            .Case("or", Operation::Or)
            .Case("xor", Operation::Xor)
            .Case("exch", Operation::Xchg)
            .Case("min", IsUnsigned ? Operation::UMin : Operation::Min)
            .Case("max", IsUnsigned ? Operation::UMax : Operation::Max)
            .Case("inc", Operation::UIncWrap)
            .Case("dec", Operation::UDecWrap)
            .Default(Operation::BAD_BINOP);
    if (Kind == Operation::BAD_BINOP || Call.arg_size() != 2 ||
        !Call.getArgOperand(0)->getType()->isPointerTy() ||
        Call.getArgOperand(1)->getType() != Call.getType())
      continue;
    AtomicRMWInst *Update =
        B.CreateAtomicRMW(Kind, Call.getArgOperand(0), Call.getArgOperand(1),
                          MaybeAlign(), AtomicOrdering::Monotonic);
    replace(Call, Update);
    translate(*Update);
    return true;
  }
  return false;
}

/// Of inline PTX, only fences, barriers, atomics and what hides a value from
/// the optimiser.
void Translator::translateAssembly(CallInst &Call) {
  StringRef Text =
      cast<InlineAsm>(Call.getCalledOperand())->getAsmString().trim();
  if (Call.getType()->isVoidTy() && Text.count(';') <= 1 &&
      (Text.empty() || startsWithAny(Text, {"fence.", "membar."})))
    return replace(Call, nullptr);

  if (translateBarrierAssembly(Call, Text))
    return;

  auto [Opcode, Operands] = Text.split(' ');
  if (Opcode.starts_with("atom.") && Operands == "$0, [$1], $2;" &&
      translateScopedAtomic(Call, Opcode))
    return;
  if (Call.arg_size() != 1 || !Call.getType()->isIntOrPtrTy() ||
      !Call.getArgOperand(0)->getType()->isIntOrPtrTy() ||
      (!Text.empty() && Operands.trim() != "$0, $1;"))
    return unsupported(Call, "inline PTX");
  Value *Input = Call.getArgOperand(0);
  std::optional<Space> From = Space::Generic;
  if (Opcode.consume_front("cvta.") && Opcode.consume_back(".u64"))
    From = spaceNamed(Opcode);
  else if (!Text.empty() && !Opcode.starts_with("mov."))
    From = std::nullopt;
  if (!From)
    return unsupported(Call, "inline PTX");
  replace(Call, call(runtime::cast, Call.getType(),
                     {Input, number(static_cast<uint64_t>(*From)), number(0)}));
}

void Translator::translateIntrinsic(CallInst &Call) {
  if (translateMemoryIntrinsic(Call))
    return;
  Value *Last =
      Call.arg_empty() ? nullptr : Call.getArgOperand(Call.arg_size() - 1);
  switch (Call.getIntrinsicID()) {
  case Intrinsic::lifetime_start:
  case Intrinsic::lifetime_end:
    call(runtime::forget,
         {Last, number(Last->getType()->getPointerAddressSpace())});
    return replace(Call, nullptr);
  case Intrinsic::assume:
    call(runtime::require, {widen(Last), message("a false assumption")});
    return replace(Call, nullptr);
  case Intrinsic::trap:
  case Intrinsic::debugtrap:
  case Intrinsic::ubsantrap:
    stop(Ending::Trapped, "the kernel called llvm.trap");
    return replace(Call, nullptr);
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::invariant_start:
  case Intrinsic::invariant_end:
  case Intrinsic::sideeffect:
  case Intrinsic::stacksave:
  case Intrinsic::stackrestore:
    return replace(Call, nullptr);
  case Intrinsic::nvvm_internal_addrspace_wrap:
    return replace(Call, castPointer(Last, Call.getType()));
  case Intrinsic::nvvm_move_i16:
  case Intrinsic::nvvm_move_i32:
  case Intrinsic::nvvm_move_i64:
  case Intrinsic::nvvm_move_float:
  case Intrinsic::nvvm_move_double:
  case Intrinsic::nvvm_move_ptr:
    return replace(Call, Last);
  case Intrinsic::nvvm_texsurf_handle:
  case Intrinsic::nvvm_texsurf_handle_internal: {
    Value *Variable = call(runtime::locate, B.getPtrTy(),
                           {Last, access(Last, 8, Align(1), Use::Handle)});
    return replace(Call, B.CreateLoad(B.getInt64Ty(), Variable));
  }
  default:
    break;
  }

  Function *Callee = Call.getCalledFunction();
  StringRef Name = Callee->getName();
  if (!Callee->isTargetIntrinsic() && Callee->doesNotAccessMemory() &&
      Callee->isSpeculatable())
    return;
  if (Name.consume_front("llvm.nvvm.read.ptx.sreg."))
    if (Value *Register = specialRegister(Name))
      return replace(Call, B.CreateTrunc(Register, Call.getType()));
  if (Name.consume_front("llvm.nvvm.isspacep."))
    if (std::optional<Space> S = spaceNamed(Name))
      return replace(Call, B.CreateIsNotNull(call(
                               runtime::isInSpace, B.getInt64Ty(),
                               {Last, number(static_cast<uint64_t>(*S))})));
  Name.consume_front("llvm.nvvm.");
  if (translateCollective(Call, Name))
    return;
  if (startsWithAny(Name, {"tex.", "tld4.", "txq.", "suld.", "sust.", "suq."}))
    return translateTextureAccess(Call);
  if (Name.starts_with("atomic.") && translateScopedAtomic(Call, Name))
    return;
  if (startsWithAny(Name, {"membar.", "fence."}))
    return replace(Call, nullptr);
  unsupported(Call, "a call to '" + Callee->getName() + "'");
}

} // namespace nvptxopt::oracle
