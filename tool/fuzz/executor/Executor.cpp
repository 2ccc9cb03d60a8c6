#include "tool/fuzz/executor/Executor.h"
#include "tool/fuzz/executor/Interpreter.h"
#include "tool/fuzz/executor/Linker.h"

using namespace llvm;

namespace nvptxopt::executor {

constexpr uint8_t DefaultGarbage = 0xa5;
constexpr uint64_t MaxThreads = 1024;

Expected<Program> Program::load(ArrayRef<std::string> Modules) {
  auto Linked = std::make_shared<Code>();
  if (Error Failure = link(Modules, *Linked))
    return Failure;
  Program Result;
  Result.Loaded = std::move(Linked);
  return Result;
}

std::vector<std::string> Program::kernels() const {
  std::vector<std::string> Names;
  for (const Routine &R : Loaded->Routines)
    if (R.Source && R.Source->IsKernel && R.Source->Body)
      Names.emplace_back(R.Name);
  return Names;
}

static const Routine *findEntry(const Code &Loaded, StringRef Name) {
  for (const Routine &R : Loaded.Routines)
    if (!R.Body.empty() && (Name.empty() ? R.Source->IsKernel : R.Name == Name))
      return &R;
  return nullptr;
}

/// A driver refuses such a launch, so the code may rely on the bounds.
static bool breaksBounds(const ptx::Function &Kernel, Dim3 Threads) {
  uint64_t Count = uint64_t(Threads.X) * Threads.Y * Threads.Z;
  for (auto [Name, Sizes] : Kernel.Directives) {
    Sizes.resize(3, 1);
    if (Name == "maxntid" && Count > Sizes[0] * Sizes[1] * Sizes[2])
      return true;
    if (Name == "reqntid" &&
        Sizes != std::vector<uint64_t>{Threads.X, Threads.Y, Threads.Z})
      return true;
  }
  return Count > MaxThreads;
}

Outcome Program::run(Arguments Values, const Launch &Setup,
                     uint8_t Garbage) const {
  const Routine *Entry = findEntry(*Loaded, Setup.Kernel);
  if (!Entry)
    return {Ending::NotSupported, "no such kernel"};
  if (breaksBounds(*Entry->Source, Setup.Threads))
    return {Ending::NotSupported, "a block that the kernel's bounds forbid"};
  if (Setup.DynamicShared > MaxDynamicShared)
    return {Ending::NotSupported, "so much dynamic shared memory"};
  if (Values.Parameters.size() != Entry->Parameters.size())
    return {Ending::Trapped, "the kernel has other parameters"};

  Image Variables = Loaded->Variables;
  if (Loaded->DynamicShared)
    Variables.Shared.find(*Loaded->DynamicShared, 0)
        ->Content.resize(Setup.DynamicShared);
  Execution Gpu(*Loaded, std::move(Variables), std::move(Values), Setup,
                Garbage);
  std::vector<Interpreter> Threads(Setup.Threads.count(), Interpreter(Gpu));
  uint64_t Returned = 0;
  Outcome Result =
      Gpu.run([&] { Returned = Threads[Gpu.thread().Id].run(*Entry); });
  Result.Returned = Returned;
  return Result;
}

static Parameter describe(const ptx::Variable &Declared, bool HasValue) {
  Parameter Result{placeSize(Declared), Declared.Alignment};
  std::optional<Type> T = typeNamed(Declared.Type.substr(1));
  if (HasValue || !T || T->bytes() != Declared.Size)
    return Result;
  Field Only{T->isFloat() ? Field::Float : Field::SmallInteger, 0, T->Bits};
  if (!T->isFloat() && (T->Bits == 64 || !Declared.Pointee.empty())) {
    Only.Kind = Field::Pointer;
    Only.Pointee =
        spaceNamed(Declared.Pointee.substr(1)).value_or(Space::Generic);
  }
  Result.Fields.push_back(Only);
  return Result;
}

Outcome Program::run(const Launch &Setup) const {
  Signature Parameters;
  if (const Routine *Entry = findEntry(*Loaded, Setup.Kernel))
    for (auto [Position, Declared] : enumerate(Entry->Source->Parameters))
      Parameters.push_back(describe(Declared, Setup.Values.contains(Position)));
  return run(makeArguments(Parameters, Setup), Setup, DefaultGarbage);
}

static Outcome withProgram(ArrayRef<std::string> Modules,
                           function_ref<Outcome(const Program &)> Run) {
  Expected<Program> Loaded = Program::load(Modules);
  if (!Loaded)
    return {Ending::NotSupported, toString(Loaded.takeError())};
  return Run(*Loaded);
}

Outcome runPtx(ArrayRef<std::string> Modules, const Launch &Setup) {
  return withProgram(Modules, [&](const Program &P) { return P.run(Setup); });
}

Outcome runPtx(ArrayRef<std::string> Modules, const Signature &Parameters,
               const Launch &Setup) {
  return withProgram(Modules, [&](const Program &P) {
    return P.run(makeArguments(Parameters, Setup), Setup, DefaultGarbage);
  });
}

Outcome runPtxMain(ArrayRef<std::string> Modules, uint64_t Steps) {
  return runPtx(Modules, {.Kernel = "main",
                          .Values = {{0, 0}},
                          .Buffers = {{0, Bytes(sizeof(Address))}},
                          .Steps = Steps});
}

} // namespace nvptxopt::executor
