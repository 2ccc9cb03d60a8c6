#include "tool/fuzz/machine/Machine.h"
#include "tool/fuzz/machine/Fiber.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>

using namespace llvm;

namespace nvptxopt::machine {

constexpr uint64_t MaxLocalSize = 512 << 10;
constexpr uint64_t BufferAlignment = 256;
/// Long enough that ordinary threads keep their order, whatever counts as a
/// step.
constexpr uint64_t StepsPerTurn = 1 << 14;

Machine::Machine(Image Variables, Arguments Values, const Launch &Setup,
                 uint8_t Garbage)
    : Variables(std::move(Variables)), Values(std::move(Values)), Setup(Setup),
      Garbage(Garbage), StepsLeft(Setup.Steps) {}

Region &Machine::region(Space S) {
  switch (S) {
  case Space::Shared:
    return Shared;
  case Space::Constant:
    return Variables.Constant;
  case Space::Local:
    return Running->Local;
  case Space::Param:
    return Running->Param;
  default:
    return Variables.Global;
  }
}

void Machine::record(Ending How, const Twine &Problem) {
  Result.How = How;
  Result.Problem = Problem.str();
  if (How != Ending::NotSupported && !Running->Function.empty())
    Result.Problem += (" (in '" + Running->Function + "', block " +
                       Twine(Block) + ", thread " + Twine(Running->Id) + ")")
                          .str();
}

void Machine::stop(Ending How, const Twine &Problem) {
  record(How, Problem);
  yield();
}

void Machine::yield() { Running->Stack->switchOver(); }

void Machine::step() {
  if (StepsLeft-- == 0)
    stop(Ending::OutOfSteps, "the kernel does not end");
  if (++StepsInTurn == StepsPerTurn)
    yield();
}

void Machine::checkStack() {
  if (Running->Stack->isNearlyFull())
    stop(Ending::OutOfSteps, "calls nest too deeply");
}

Address Machine::allocate(uint64_t Size, uint64_t Alignment) {
  if (Size > MaxLocalSize)
    stop(Ending::Trapped, "out of local memory");
  // Large variables are charged for, which bounds the memory that a run takes.
  StepsLeft -= std::min(StepsLeft, Size / 64);
  step();
  return Running->Local.add({Bytes(Size, Garbage)}, Alignment);
}

std::string Machine::faultOf(const Object *Target, Address A, Space Home,
                             Access How) const {
  bool Writes = How.Kind == Use::Write || How.Kind == Use::Atomic;
  if (!Target)
    return wrongCastBehind(A).value_or("an access outside any object of " +
                                       nameOf(Home) + " memory");
  if (A % (uint64_t(1) << How.Log2Alignment))
    return "a misaligned access to " + nameOf(Home) + " memory";
  if (Writes && (Target->ReadOnly || How.Through == Space::Param))
    return "a write to read-only " + nameOf(Home) + " memory";
  if (HardwareRules && How.Kind == Use::Atomic && Home == Space::Local)
    return "an atomic operation on local memory";
  if (HardwareRules && Target->IsTexture != (How.Kind == Use::Handle))
    return "a texture variable was mistaken for memory, or the reverse";
  return "";
}

MutableArrayRef<uint8_t> Machine::locateRest(Address A, Access How,
                                             uint64_t Size) {
  Space Home = How.Through == Space::Generic ? windowOf(A) : How.Through;
  A = castAddress(A, How.Through, Home);
  Object *Target = region(Home).find(A, Size);
  if (std::string Fault = faultOf(Target, A, Home, How); !Fault.empty())
    record(Ending::Trapped, Fault);
  else
    return MutableArrayRef(Target->Content).drop_front(A - Target->Start);
  yield();
  return {};
}

uint64_t mix(uint64_t Hash, uint64_t Value) {
  Hash = (Hash ^ Value) * 0x9e3779b97f4a7c15;
  return Hash ^ Hash >> 29;
}

void Machine::writeSurface(uint64_t Hash) {
  Result.SurfaceWrites = mix(Result.SurfaceWrites, Hash);
}

void Machine::runBlock() {
  static thread_local std::deque<Fiber> Fibers;
  Fibers.resize(std::max<size_t>(Fibers.size(), Setup.Threads.count()));
  Shared = Variables.Shared;
  Barriers = {};
  Threads.assign(Setup.Threads.count(), Thread());
  for (auto [Id, T] : enumerate(Threads)) {
    T.Id = Id;
    T.Stack = &Fibers[Id];
    T.Stack->start(
        [](void *Argument) {
          auto *Self = static_cast<Machine *>(Argument);
          Self->Body();
          Self->Running->State = Thread::Done;
        },
        this);
  }
  while (Result.How == Ending::Finished &&
         any_of(Threads, [](Thread &T) { return T.State != Thread::Done; })) {
    for (Thread &T : Threads) {
      if (T.State != Thread::Ready)
        continue;
      Running = &T;
      StepsInTurn = 0;
      T.Stack->switchOver();
      if (Result.How != Ending::Finished)
        return;
    }
    releaseWaits();
  }
}

Outcome Machine::run(function_ref<void()> ThreadBody) {
  Body = ThreadBody;
  for (Address A : Variables.UninitializedShared)
    fill(Variables.Shared.find(A, 0)->Content, Garbage);

  std::vector<std::pair<Region *, Address>> Places;
  for (Buffer &B : Values.Buffers) {
    Region &Home = B.Pointee == Space::Shared     ? Variables.Shared
                   : B.Pointee == Space::Constant ? Variables.Constant
                                                  : Variables.Global;
    Address A = Home.add({std::move(B.Content), B.Pointee == Space::Constant},
                         BufferAlignment);
    Places.emplace_back(&Home, A);
    Values.setAddress(B, A);
  }

  for (; Block < Setup.Blocks.count() && Result.How == Ending::Finished;
       ++Block)
    runBlock();

  for (auto [Home, A] : Places)
    Result.Buffers.push_back(std::move(Home->find(A, 0)->Content));
  for (const auto &[Name, A] : Variables.VisibleVariables)
    Result.Variables[Name] = Variables.Global.find(A, 0)->Content;
  return std::move(Result);
}

} // namespace nvptxopt::machine
