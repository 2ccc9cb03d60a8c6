#include "tool/nvvm/Program.h"
#include "tool/driver/Diagnostics.h"
#include "tool/nvvm/Habits.h"
#include "tool/nvvm/Options.h"

using namespace llvm;

namespace nvptxopt {

void Program::add(NvvmModule Module, Need Kind) {
  Verified.reset();
  (Kind == Lazy ? Libraries : Modules).push_back(std::move(Module));
}

nvvmResult Program::start(ArrayRef<const char *> Options,
                          std::unique_ptr<Build> &Started) {
  auto Fail = [&](nvvmResult Code, const Twine &Text) {
    raw_string_ostream Out(Log);
    printMessage(Out, {DS_Error, "", Text.str()});
    return Code;
  };
  Config Settings;
  if (Error Problem = readNvvmOptions(Options).moveInto(Settings))
    return Fail(NVVM_ERROR_INVALID_OPTION, toString(std::move(Problem)));
  if (Modules.empty())
    return Fail(NVVM_ERROR_NO_MODULE_IN_PROGRAM,
                "the program has no module that was not added lazily");
  Settings.OnLoaded = followLibNvvm;
  Started = std::make_unique<Build>(std::move(Settings), Modules, Libraries);
  return NVVM_SUCCESS;
}

static nvvmResult resultOf(Status Outcome, nvvmResult IfRejected) {
  if (Outcome == Status::Usage)
    return NVVM_ERROR_INVALID_OPTION;
  return Outcome == Status::Done ? NVVM_SUCCESS : IfRejected;
}

nvvmResult Program::verify(ArrayRef<const char *> Options) {
  Log.clear();
  Verified.reset();
  std::unique_ptr<Build> Current;
  if (nvvmResult Refusal = start(Options, Current))
    return Refusal;
  Status Outcome = Current->verify();
  Log = Current->log();
  if (Outcome == Status::Done) {
    VerifiedWith.assign(Options.begin(), Options.end());
    Verified = std::move(Current);
  }
  return resultOf(Outcome, NVVM_ERROR_INVALID_IR);
}

nvvmResult Program::compile(ArrayRef<const char *> Options) {
  Log.clear();
  Ptx.clear();
  std::unique_ptr<Build> Current = std::move(Verified);
  if (!Current || !equal(VerifiedWith, Options))
    if (nvvmResult Refusal = start(Options, Current))
      return Refusal;
  Compilation Result = Current->compile();
  Log = Current->log();
  Ptx = std::move(Result.Output);
  return resultOf(Result.Outcome, NVVM_ERROR_COMPILATION);
}

} // namespace nvptxopt
