#include "tool/fuzz/oracle/Runtime.h"
#include "tool/fuzz/oracle/Program.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <cstring>
#include <utility>

namespace nvptxopt::oracle {
namespace {

struct Frame {
  llvm::StringRef Caller;
  size_t FirstLocal;
  Address List;
};

struct CallStack {
  std::vector<Frame> Frames;
  /// The byval copies made for the next call.
  size_t Passed = 0;
  Address PassedList = 0;
  std::vector<Address> ParamAddresses;
  std::vector<void *> ArgumentValues;
};

struct Execution : Machine {
  Execution(const Program &Code, Arguments Values, const Launch &Setup,
            uint8_t Garbage)
      : Machine(Code, std::move(Values), Setup, Garbage), Code(Code),
        Stacks(Setup.Threads.count()) {
    HardwareRules = Code.Rules == Semantics::BackEnd;
  }

  CallStack &stack() { return Stacks[thread().Id]; }
  void runThread(const Kernel &Entry);

  const Program &Code;
  std::vector<CallStack> Stacks;
};

} // namespace

static thread_local Execution *Current;

void Execution::runThread(const Kernel &Entry) {
  CallStack &Own = stack() = {};
  Own.ParamAddresses.resize(Entry.Parameters.size());
  for (auto [P, Value, Generic] :
       llvm::zip(Entry.Parameters, parameters(), Own.ParamAddresses)) {
    Own.ArgumentValues.push_back(P.ByValue ? static_cast<void *>(&Generic)
                                           : Value.data());
    if (P.ByValue)
      Generic = toGeneric(
          thread().Param.add({Value, P.ReadOnly || HardwareRules}, P.Alignment),
          Space::Param);
  }
  Entry.Entry(Own.ArgumentValues.data());
}

Outcome execute(const Program &Code, const Kernel &Entry, Arguments Values,
                const Launch &Setup, uint8_t Garbage) {
  for (auto [P, Value] : llvm::zip(Entry.Parameters, Values.Parameters))
    Value.resize(P.Size, Garbage);
  Execution Gpu(Code, std::move(Values), Setup, Garbage);
  Current = &Gpu;
  Outcome Result = Gpu.run([&] { Gpu.runThread(Entry); });
  Current = nullptr;
  return Result;
}

Machine &runtime::gpu() { return *Current; }

void runtime::enter(uint64_t Routine) {
  Thread &T = Current->thread();
  CallStack &Own = Current->stack();
  Own.Frames.push_back({T.Function,
                        T.Local.objects().size() - std::exchange(Own.Passed, 0),
                        Own.PassedList});
  T.Function = Current->Code.Routines[Routine].Name;
  Current->checkStack();
  step();
}

void runtime::leave() {
  std::vector<Frame> &Frames = Current->stack().Frames;
  Current->thread().Local.keepFirst(Frames.back().FirstLocal);
  Current->thread().Function = Frames.back().Caller;
  Frames.pop_back();
}

void runtime::step() { Current->step(); }

void runtime::stop(uint64_t How, uint64_t Message) {
  Current->stop(static_cast<Ending>(How), Current->Code.Messages[Message]);
}

void runtime::require(uint64_t Condition, uint64_t Message) {
  if (!Condition)
    stop(static_cast<uint64_t>(Ending::Trapped), Message);
}

void *runtime::callee(Address Function, uint64_t TypeKey) {
  const std::vector<Routine> &Routines = Current->Code.Routines;
  uint64_t Index = Function - FirstFunction;
  if (Index >= Routines.size() || Routines[Index].TypeKey != TypeKey)
    Current->stop(Ending::Trapped, "a call to no function of that type");
  if (!Routines[Index].Code)
    Current->stop(Ending::NotSupported, "a call to an external function");
  return Routines[Index].Code;
}

void *runtime::locate(Address A, uint64_t How) {
  return Current->locate(A, std::bit_cast<Access>(How));
}

Address runtime::cast(Address A, uint64_t From, uint64_t To) {
  return castAddress(A, static_cast<Space>(From), static_cast<Space>(To));
}

uint64_t runtime::isInSpace(Address A, uint64_t S) {
  // The window of parameters lies within that of global memory.
  Space Window = windowOf(A) == Space::Param ? Space::Global : windowOf(A);
  return Window == static_cast<Space>(S);
}

Address runtime::allocate(uint64_t Size, uint64_t Alignment) {
  return Current->allocate(Size, Alignment);
}

void runtime::forget(Address A, uint64_t S) {
  A = castAddress(A, static_cast<Space>(S), Space::Local);
  if (Object *Variable = Current->thread().Local.find(A, 0))
    llvm::fill(Variable->Content, Current->garbage());
}

Address runtime::passByValue(Address A, uint64_t How, uint64_t Alignment,
                             uint64_t ReadOnly) {
  uint32_t Size = std::bit_cast<Access>(How).Size;
  Address Copy = Current->allocate(Size, Alignment);
  Thread &T = Current->thread();
  if (Size)
    std::memcpy(T.Local.objects().back().Content.data(), locate(A, How), Size);
  T.Local.objects().back().ReadOnly = ReadOnly;
  ++Current->stack().Passed;
  return castAddress(Copy, Space::Local, Space::Generic);
}

void runtime::passList(Address List) { Current->stack().PassedList = List; }

Address runtime::receivedList() { return Current->stack().Frames.back().List; }

void runtime::copy(Address To, uint64_t HowTo, Address From, uint64_t HowFrom,
                   uint64_t Size, uint64_t MayOverlap) {
  if (!Size)
    return;
  uint8_t *Source = Current->locate(From, std::bit_cast<Access>(HowFrom), Size);
  uint8_t *Target = Current->locate(To, std::bit_cast<Access>(HowTo), Size);
  if (!MayOverlap && Source != Target && Source < Target + Size &&
      Target < Source + Size)
    Current->stop(Ending::Trapped, "the ranges of a memcpy overlap");
  std::memmove(Target, Source, Size);
}

void runtime::fill(Address To, uint64_t HowTo, uint64_t Value, uint64_t Size) {
  if (Size)
    std::memset(Current->locate(To, std::bit_cast<Access>(HowTo), Size),
                static_cast<int>(Value), Size);
}

uint64_t runtime::readRegister(uint64_t Which, uint64_t Axis) {
  const Launch &Setup = Current->launch();
  const Dim3 Registers[] = {Setup.Threads.position(Current->thread().Id),
                            Setup.Threads,
                            Setup.Blocks.position(Current->block()),
                            Setup.Blocks, Current->thread().lane()};
  return Registers[Which][Axis];
}

uint64_t runtime::callSystem(uint64_t Name, uint64_t Count, uint64_t First,
                             uint64_t Second) {
  return Current->callSystem(Current->Code.Messages[Name],
                             llvm::ArrayRef({First, Second}).take_front(Count));
}

void runtime::writeSurface(uint64_t Hash) { Current->writeSurface(Hash); }

} // namespace nvptxopt::oracle
