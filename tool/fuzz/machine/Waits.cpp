// The part of the machine in which threads wait for each other.

#include "tool/fuzz/machine/Machine.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace nvptxopt::machine {

Votes Machine::barrier(Arrival How) {
  if (How.Id >= BarrierCount || How.Threads % WarpSize)
    stop(Ending::Trapped, "a barrier with a bad number or thread count");
  Running->Barrier = How;
  Running->State = Thread::AtBarrier;
  yield();
  return Running->Counted;
}

const Meeting &Machine::meet(uint32_t Members, uint64_t Key,
                             ArrayRef<uint64_t> Brought) {
  if (Members && !(Members >> Running->lane() & 1))
    stop(Ending::Trapped, "a warp operation whose mask leaves out its lane");
  Running->Members = Members;
  Running->Key = Key;
  Running->Brought = Brought;
  Running->State = Thread::AtMeeting;
  yield();
  return *Running->Met;
}

void Machine::releaseMeetings(MutableArrayRef<Thread> Warp) {
  for (Thread &First : Warp) {
    if (First.State != Thread::AtMeeting)
      continue;
    uint32_t Present = 0, Alive = 0;
    for (Thread &T : Warp) {
      Alive |= uint32_t(T.State != Thread::Done) << T.lane();
      Present |= uint32_t(T.State == Thread::AtMeeting && T.Key == First.Key &&
                          T.Members == First.Members)
                 << T.lane();
    }
    if (First.Members & Alive & ~Present)
      continue;
    auto Met = std::make_shared<Meeting>(Meeting{Present});
    for (Thread &T : Warp)
      if (Present >> T.lane() & 1) {
        Met->Values[T.lane()].assign(T.Brought.begin(), T.Brought.end());
        T.Met = Met;
        T.State = Thread::Ready;
      }
  }
}

void Machine::enterBarrier(MutableArrayRef<Thread> Warp) {
  auto Alive = make_filter_range(
      Warp, [](const Thread &T) { return T.State != Thread::Done; });
  if (Alive.empty())
    return;
  const Arrival &How = Alive.begin()->Barrier;
  if (!all_of(Alive, [&](const Thread &T) {
        return T.State == Thread::AtBarrier && T.Barrier.Id == How.Id;
      }))
    return;
  BarrierState &State = Barriers[How.Id];
  for (Thread &T : Alive) {
    if (T.Barrier.Site != How.Site) {
      Running = &T;
      return record(Ending::Trapped,
                    "an aligned barrier that its lanes do not reach together");
    }
    ++State.Counted.All;
    State.Counted.True += T.Barrier.Predicate;
    T.State = T.Barrier.Waits ? Thread::InBarrier : Thread::Ready;
  }
  State.Threads = How.Threads;
  if (++State.Warps * WarpSize == State.Threads)
    releaseBarrier(How.Id);
}

void Machine::releaseBarrier(unsigned Id) {
  for (Thread &T : Threads)
    if (T.State == Thread::InBarrier && T.Barrier.Id == Id) {
      T.Counted = Barriers[Id].Counted;
      T.State = Thread::Ready;
    }
  Barriers[Id] = {};
}

void Machine::releaseWaits() {
  unsigned WarpsAlive = 0;
  for (MutableArrayRef<Thread> Rest = Threads; !Rest.empty();) {
    MutableArrayRef<Thread> Warp = Rest.take_front(WarpSize);
    Rest = Rest.drop_front(Warp.size());
    WarpsAlive +=
        any_of(Warp, [](Thread &T) { return T.State != Thread::Done; });
    releaseMeetings(Warp);
    enterBarrier(Warp);
  }
  for (auto [Id, State] : enumerate(Barriers))
    if (State.Warps && !State.Threads && State.Warps >= WarpsAlive)
      releaseBarrier(Id);

  auto FirstIn = [&](auto State) -> Thread * {
    auto Found = find_if(Threads, [&](Thread &T) { return T.State == State; });
    return Found == Threads.end() ? nullptr : &*Found;
  };
  if (!WarpsAlive || Result.How != Ending::Finished || FirstIn(Thread::Ready))
    return;
  Running = FirstIn(Thread::AtMeeting);
  if (Running)
    return record(Ending::Trapped,
                  "a warp operation that its lanes do not reach together");
  Running = FirstIn(Thread::AtBarrier);
  if (!Running)
    Running = FirstIn(Thread::InBarrier);
  record(Ending::Trapped, "a barrier that its threads do not all reach");
}

} // namespace nvptxopt::machine
