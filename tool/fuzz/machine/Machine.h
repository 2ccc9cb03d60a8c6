// A GPU without an instruction set: memory, threads, barriers and warps. What
// runs a kernel, as IR or as PTX, gives it the body of a thread and calls back.
//
// Blocks run one after another. In a block, each thread in turn runs until it
// waits, yields or ends; then the waits that are over are released.

#ifndef NVPTX_OPT_TOOL_FUZZ_MACHINE_MACHINE_H
#define NVPTX_OPT_TOOL_FUZZ_MACHINE_MACHINE_H

#include "tool/fuzz/machine/Arguments.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"

#include <array>
#include <memory>
#include <set>

namespace nvptxopt::machine {

class Fiber;

constexpr unsigned WarpSize = 32;
constexpr unsigned BarrierCount = 16;

enum class Use : uint8_t { Read, Write, Atomic, Handle };

/// It fits one register.
struct Access {
  uint32_t Size;
  Space Through;
  Use Kind;
  uint16_t Log2Alignment;
};

struct Arrival {
  unsigned Id = 0;
  /// A multiple of the warp size, or 0 for all threads that have not ended.
  unsigned Threads = 0;
  /// Unless 0, it names the instruction, which the whole warp must be at.
  uint64_t Site = 0;
  bool Predicate = false;
  /// Without it, the thread waits only for its own warp, as in `bar.arrive`.
  bool Waits = true;
};

/// How many threads came to a barrier, and how many with a true predicate.
struct Votes {
  unsigned All = 0, True = 0;
};

/// What the lanes of a warp operation brought to it.
struct Meeting {
  /// The members, less those that have ended or that the block does not have.
  uint32_t Lanes = 0;
  std::array<llvm::SmallVector<uint64_t, 1>, WarpSize> Values;
};

struct Thread {
  /// Counted through the block, with X running fastest.
  unsigned Id = 0;
  Region Local{Space::Local}, Param{Space::Param};
  /// The function that messages name. The machine's user keeps it current.
  llvm::StringRef Function;

  unsigned lane() const { return Id % WarpSize; }

private:
  friend class Machine;
  enum { Ready, AtBarrier, InBarrier, AtMeeting, Done } State = Ready;
  Fiber *Stack = nullptr;
  Arrival Barrier;
  Votes Counted;
  uint32_t Members = 0;
  uint64_t Key = 0;
  llvm::ArrayRef<uint64_t> Brought;
  std::shared_ptr<const Meeting> Met;
};

/// One launch. All members but `run` are for the body to call, and act on the
/// thread that is running. After a trap no thread is resumed, so any call that
/// can trap or wait may not return: keep what owns memory off the body's stack.
class Machine {
public:
  /// Memory that the kernel has not initialised holds `Garbage`.
  Machine(Image Variables, Arguments Values, const Launch &Setup,
          uint8_t Garbage);

  /// Calls `Body` once for each thread of each block. To be called once.
  Outcome run(llvm::function_ref<void()> Body);

  const Launch &launch() const { return Setup; }
  Thread &thread() { return *Running; }
  /// Counted through the grid, with X running fastest.
  unsigned block() const { return Block; }
  uint8_t garbage() const { return Garbage; }
  /// The kernel's arguments, with the addresses of the buffers filled in.
  std::vector<Bytes> &parameters() { return Values.Parameters; }
  Region &region(Space S);

  /// Does not return.
  void stop(Ending How, const llvm::Twine &Problem);
  /// Counts a call or a loop iteration. A thread that has run for long yields,
  /// so that spin locks end.
  void step();
  /// Stops the launch if the body's own stack is nearly full.
  void checkStack();
  /// Lets the other threads run.
  void yield();

  /// The host's address for an access of `Size` bytes, in place of `How.Size`.
  uint8_t *locate(Address A, Access How, uint64_t Size) {
    return locateRest(A, How, Size).data();
  }
  /// The same, with all the bytes from there to the end of the object.
  llvm::MutableArrayRef<uint8_t> locateRest(Address A, Access How,
                                            uint64_t Size);
  uint8_t *locate(Address A, Access How) { return locate(A, How, How.Size); }
  /// An uninitialised object in the thread's local memory.
  Address allocate(uint64_t Size, uint64_t Alignment);
  void writeSurface(uint64_t Hash);
  /// Calls `vprintf`, `malloc`, `free` or `__assertfail`, with generic
  /// addresses. Any other function is not supported.
  uint64_t callSystem(llvm::StringRef Name, llvm::ArrayRef<uint64_t> Operands);

  /// A warp counts as whole once all its lanes that have not ended have come.
  Votes barrier(Arrival How);
  /// Waits for the lanes in `Members` to call this with the same mask and key,
  /// and traps if they never do. The key names the kind of operation, or the
  /// instruction if all must be at the same one. With no members, it meets the
  /// lanes that wait with the same key once the others wait too, as
  /// `activemask` needs. The result lasts until this thread meets again.
  const Meeting &meet(uint32_t Members, uint64_t Key,
                      llvm::ArrayRef<uint64_t> Values = {});

  /// Whether to trap on what IR allows and a GPU does not: an atomic on local
  /// memory, and a texture variable that is used as memory.
  bool HardwareRules = true;

private:
  struct BarrierState {
    unsigned Warps = 0, Threads = 0;
    Votes Counted;
  };

  void record(Ending How, const llvm::Twine &Problem);
  std::string faultOf(const Object *Target, Address A, Space Home,
                      Access How) const;
  void runBlock();

  // SystemCalls.cpp
  llvm::StringRef stringAt(Address A);
  uint64_t print(Address Format, Address Next);
  unsigned printOne(llvm::StringRef &Format, Address &Next);
  Address allocateOnHeap(uint64_t Size);
  void freeOnHeap(Address A);

  // Waits.cpp
  void releaseWaits();
  void releaseMeetings(llvm::MutableArrayRef<Thread> Warp);
  void enterBarrier(llvm::MutableArrayRef<Thread> Warp);
  void releaseBarrier(unsigned Id);

  Image Variables;
  Arguments Values;
  const Launch &Setup;
  uint8_t Garbage;
  llvm::function_ref<void()> Body;
  Region Shared{Space::Shared};
  std::vector<Thread> Threads;
  std::array<BarrierState, BarrierCount> Barriers;
  Thread *Running = nullptr;
  unsigned Block = 0;
  uint64_t StepsLeft, StepsInTurn = 0;
  std::set<Address> OnHeap;
  uint64_t HeapInUse = 0;
  Outcome Result;
};

uint64_t mix(uint64_t Hash, uint64_t Value);

} // namespace nvptxopt::machine

#endif
