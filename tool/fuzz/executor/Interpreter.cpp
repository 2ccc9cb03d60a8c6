#include "tool/fuzz/executor/Interpreter.h"

#include <cstring>

using namespace llvm;

namespace nvptxopt::executor {

constexpr size_t MaxFrames = 1 << 14, MaxSlots = 1 << 22;

void Interpreter::pushFrame(const Routine &Callee, const CallSite *Site) {
  size_t Base = Slots.size();
  if (Frames.size() == MaxFrames || Base + Callee.FrameSize > MaxSlots)
    Gpu.stop(Ending::OutOfSteps, "calls nest too deeply");
  Thread &Own = Gpu.thread();
  Frames.push_back({&Callee, Base, Own.Local.objects().size(), Next, Site});
  // A wide instruction may reach past the slot that it names.
  Slots.resize(Base + Callee.FrameSize + MaxAccessSize / sizeof(*R), garbage());
  R = &Slots[Base];
  R[Zero] = 0;
  for (auto [Home, Value] : Callee.Constants)
    R[Home] = Value;
  for (const SpecialRegister &Special : Callee.Specials)
    R[Special.Home] = Special.Read(*this, Special.Axis);
  Running = &Callee;
  Next = Callee.Body.data();
  Own.Function = Callee.Name;
}

/// The address of a kernel's parameter is in parameter space. That of another
/// function's is in local memory.
void Interpreter::allocateObjects() {
  for (const FrameObject &Each : Running->Objects) {
    Region *Home = &Gpu.thread().Local;
    if (Each.Original && Running->Source->IsKernel) {
      Home = &Gpu.thread().Param;
      R[Each.AddressSlot] = Home->add({Bytes(Each.Size), true}, Each.Alignment);
    } else {
      R[Each.AddressSlot] = Gpu.allocate(Each.Size, Each.Alignment);
    }
    if (Each.Original && Each.Size)
      std::memcpy(Home->objects().back().Content.data(), &R[*Each.Original],
                  Each.Size);
  }
}

uint64_t Interpreter::run(const Routine &Entry) {
  Slots.clear();
  Frames.clear();
  Next = nullptr;
  pushFrame(Entry, nullptr);
  for (auto [Declared, Value] : zip(Entry.Parameters, Gpu.parameters()))
    std::copy_n(Value.begin(), std::min<size_t>(Declared.Size, Value.size()),
                reinterpret_cast<uint8_t *>(&R[Declared.First]));
  allocateObjects();

  while (const Instruction *I = Next) {
    ++Next;
    if ((R[I->Guard] & 1) != I->SkipIf)
      I->Run(*this, *I);
  }

  uint64_t Result = 0;
  for (const Place &Returned : ArrayRef(Entry.Results).take_front())
    std::memcpy(&Result, &Slots[Returned.First],
                std::min(Returned.Size, sizeof(Result)));
  return Result;
}

/// The calling convention lays a value out by its size and alignment, in units
/// of at least four bytes.
static bool fits(const Place &Actual, const Place &Formal) {
  auto Unit = [](const Place &P) { return std::max<uint64_t>(P.Alignment, 4); };
  return Actual.Size
             ? Actual.Size == Formal.Size && Unit(Actual) == Unit(Formal)
             : Formal.Size <= sizeof(uint64_t);
}

void Interpreter::callSystem(const Routine &Callee, const CallSite &Site) {
  std::array<uint64_t, 8> Values{};
  for (auto [Value, Argument] : zip(Values, Site.Arguments))
    Value = R[Argument.First];
  uint64_t Result = Gpu.callSystem(
      Callee.Name, ArrayRef(Values).take_front(Site.Arguments.size()));
  if (!Site.Results.empty())
    R[Site.Results.front().First] = Result;
}

void Interpreter::call(Address Target, size_t SiteNumber) {
  const std::vector<Routine> &Routines = Gpu.Loaded.Routines;
  if (Target - FirstRoutine >= Routines.size())
    return trap("a call to no function");
  const Routine &Callee = Routines[Target - FirstRoutine];
  const CallSite &Site = Running->Calls[SiteNumber];
  Gpu.step();
  if (Callee.Body.empty())
    return callSystem(Callee, Site);
  if (Callee.Source->IsKernel ||
      !std::ranges::equal(Site.Arguments, Callee.Parameters, fits) ||
      !std::ranges::equal(Site.Results, Callee.Results, fits))
    return trap("a call that does not fit '" + Callee.Name + "'");

  size_t Caller = Frames.back().Base;
  pushFrame(Callee, &Site);
  for (auto [Actual, Formal] : zip(Site.Arguments, Callee.Parameters))
    std::memcpy(&R[Formal.First], &Slots[Caller + Actual.First], Formal.Size);
  allocateObjects();
}

void Interpreter::leave() {
  Frame Left = Frames.back();
  Next = Left.Resume;
  if (!Left.Site)
    return;
  Frames.pop_back();
  uint64_t *Caller = &Slots[Frames.back().Base];
  for (auto [Actual, Formal] : zip(Left.Site->Results, Running->Results))
    std::memcpy(&Caller[Actual.First], &R[Formal.First], Formal.Size);
  Slots.resize(Left.Base);
  R = Caller;
  Running = Frames.back().Function;
  Gpu.thread().Local.keepFirst(Left.FirstLocal);
  Gpu.thread().Function = Running->Name;
}

void Interpreter::restoreStack(uint64_t Count) {
  Region &Local = Gpu.thread().Local;
  if (Count < Frames.back().FirstLocal || Count > Local.objects().size())
    trap("a stack pointer that this function has not saved");
  Local.keepFirst(Count);
}

Address Interpreter::addressOf(const Instruction &I, Slot Base) const {
  // `From` is the type of the register; windows use only the low word.
  bool IsWindow = I.Through != Space::Generic && I.Through != Space::Global;
  return (R[Base] + I.Offset) & (IsWindow ? UINT32_MAX : I.From.mask());
}

uint8_t *Interpreter::locate(const Instruction &I, Slot Base, unsigned Size,
                             Use Kind) {
  Address A = addressOf(I, Base);
  uint8_t *Host = Gpu.locate(A, alignedAccess(I, Size, Kind));
  if (Kind != Use::Read && Gpu.Loaded.HasNonCoherentLoads &&
      (I.Through == Space::Generic || I.Through == Space::Global))
    Gpu.Written[A / 64] |= bytesInLine(A, Size);
  return Host;
}

} // namespace nvptxopt::executor
