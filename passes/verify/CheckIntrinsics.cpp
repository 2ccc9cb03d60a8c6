// Intrinsics that no GPU can run. Those that only some can are in Features.cpp.

#include "passes/verify/Availability.h"
#include "passes/verify/Checks.h"

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace nvptxopt {

/// Whether the back end would call a maths library, which it does not have.
static bool needsMathLibrary(const CallBase &Call) {
  bool IsDouble = Call.getType()->getScalarType()->isDoubleTy();
  switch (Call.getIntrinsicID()) {
  case Intrinsic::sin:
  case Intrinsic::cos:
  case Intrinsic::tanh:
    return IsDouble || !Call.hasApproxFunc();
  case Intrinsic::exp2:
    return IsDouble;
  case Intrinsic::powi:
    return !isa<ConstantInt>(Call.getArgOperand(1));
  case Intrinsic::acos:
  case Intrinsic::asin:
  case Intrinsic::atan:
  case Intrinsic::atan2:
  case Intrinsic::cosh:
  case Intrinsic::exp:
  case Intrinsic::exp10:
  case Intrinsic::llrint:
  case Intrinsic::llround:
  case Intrinsic::log:
  case Intrinsic::log10:
  case Intrinsic::log2:
  case Intrinsic::lrint:
  case Intrinsic::lround:
  case Intrinsic::modf:
  case Intrinsic::pow:
  case Intrinsic::sincos:
  case Intrinsic::sincospi:
  case Intrinsic::sinh:
  case Intrinsic::tan:
    return true;
  default:
    return false;
  }
}

namespace {

/// Target-independent intrinsics that the back end cannot compile.
struct Family {
  const char *Prefix;
  const char *Why;
};

} // namespace

static constexpr char NoFloatEnvironment[] =
    "the GPU has no floating-point environment, and each instruction names its "
    "own rounding; use the llvm.nvvm intrinsics with .rn, .rz, .rm or .rp";
static constexpr char NoMachineState[] =
    "PTX does not expose the machine's stack and registers; remove the call";
static constexpr char NoSanitizers[] =
    "the GPU has no run time for it; compile without instrumentation";
static constexpr char NoTrampolines[] =
    "a GPU cannot write code; pass the closure as a parameter";
static constexpr char NoCollector[] =
    "the back end supports no garbage collector; remove the call";
static constexpr char NotLowered[] =
    "the back end cannot compile it; have the frontend expand it";
static constexpr char NotLegalized[] =
    "the back end cannot compile it; run the legalize-operations pass first";

static constexpr Family Unsupported[] = {
    {"addressofreturnaddress", NoMachineState},
    {"adjust.trampoline", NoTrampolines},
    {"asan.", NoSanitizers},
    {"clear_cache", NoTrampolines},
    {"coro.", "coroutines must be split first; compile with -O1 or higher"},
    {"eh.sjlj.lsda", NoMachineState},
    {"eh.sjlj.setup", NoMachineState},
    {"experimental.deoptimize", NoCollector},
    {"experimental.gc.", NoCollector},
    {"experimental.get.vector.length", NotLowered},
    {"experimental.guard", NotLowered},
    {"experimental.patchpoint", NoTrampolines},
    {"experimental.vp.", NotLowered},
    {"fptrunc.round", "the legalize-operations pass expands it, but not for "
                      "ties away from zero"},
    {"get.fpenv", NoFloatEnvironment},
    {"get.fpmode", NoFloatEnvironment},
    {"hwasan.", NoSanitizers},
    {"init.trampoline", NoTrampolines},
    {"instrprof.", NoSanitizers},
    {"localaddress", NoMachineState},
    {"matrix.", "matrices must be expanded first; run LLVM's "
                "lower-matrix-intrinsics pass"},
    {"memcpy.element.unordered", NotLowered},
    {"memmove.element.unordered", NotLowered},
    {"memset.element.unordered", NotLowered},
    {"pcmarker", NotLowered},
    {"ptrauth.", NotLowered},
    {"read_register", NoMachineState},
    {"read_volatile_register", NoMachineState},
    {"reset.fp", NoFloatEnvironment},
    {"sdiv.fix", NotLegalized},
    {"set.fp", NoFloatEnvironment},
    {"set.rounding", NoFloatEnvironment},
    {"sponentry", NoMachineState},
    {"ssa.copy", NotLowered},
    {"stackaddress", NoMachineState},
    {"stackguard", NoSanitizers},
    {"swift.", NotLowered},
    {"thread.pointer", NoMachineState},
    {"vscale", "vectors have a fixed length on a GPU; compile for nvptx64"},
    {"write_register", NoMachineState},
};

static Problem problemWithHandle(const CallBase &Call) {
  if (!isa<GlobalVariable>(Call.getArgOperand(0)))
    return "a texture or surface handle must be taken from one variable; "
           "choose between handles, not between their addresses";
  return "";
}

/// A vector's lanes have no padding, but the back end steps through those of a
/// masked access as it would through an array.
static bool masksPaddedLanes(const CallBase &Call) {
  if (!is_contained({Intrinsic::masked_load, Intrinsic::masked_store,
                     Intrinsic::vp_load, Intrinsic::vp_store},
                    Call.getIntrinsicID()))
    return false;
  Type *Data = Call.getType()->isVoidTy() ? Call.getArgOperand(0)->getType()
                                          : Call.getType();
  const DataLayout &Layout = Call.getDataLayout();
  return cast<VectorType>(Data)->getElementCount().isVector() &&
         Layout.getTypeSizeInBits(Data->getScalarType()) !=
             Layout.getTypeAllocSizeInBits(Data->getScalarType());
}

Problem problemWithIntrinsic(const CallBase &Call) {
  const Function &Callee = *Call.getCalledFunction();
  StringRef Name = Callee.getName();
  if (Callee.getIntrinsicID() == Intrinsic::not_intrinsic)
    return ("unknown intrinsic " + Name +
            "; it may come from a newer or a vendor's LLVM, so use one that "
            "LLVM 22 has, or inline assembly")
        .str();
  if (Callee.getIntrinsicID() == Intrinsic::nvvm_texsurf_handle_internal)
    return problemWithHandle(Call);
  if (isNvvmIntrinsic(Callee))
    return problemWithImmediates(Call);
  if (Callee.isTargetIntrinsic())
    return (Name + " belongs to another target; compile the source for nvptx64")
        .str();

  // Constants fold, and wide floats are reported as a type.
  if (needsMathLibrary(Call) && !all_of(Call.args(), IsaPred<Constant>) &&
      Call.getArgOperand(0)->getType()->getScalarSizeInBits() <= 64)
    return (Name + " has no instruction; run the lower-math and link-libraries "
                   "passes first, which take it from libdevice")
        .str();
  if (Call.getIntrinsicID() == Intrinsic::canonicalize &&
      Call.getType()->getScalarType()->is16bitFPTy() &&
      !Call.getType()->isHalfTy())
    return (Name + " is not supported: " + NotLegalized).str();
  if (masksPaddedLanes(Call))
    return (Name + " would access lanes at the wrong addresses; use lanes of "
                   "8, 16, 32 or 64 bits")
        .str();
  // LLVM's verifier lets these through with integers, and the back end may
  // hang.
  if (Name.starts_with("llvm.vector.reduce.f") &&
      !Call.getType()->isFloatingPointTy())
    return (Name +
            " takes floating-point lanes; use smax or umax and their kin")
        .str();
  StringRef Stem = Name.drop_front(std::size("llvm.") - 1);
  for (const Family &Each : Unsupported)
    if (Stem.starts_with(Each.Prefix))
      return (Name + " is not supported: " + Each.Why).str();
  return "";
}

} // namespace nvptxopt
