#ifndef NVPTX_OPT_TOOL_FUZZ_EXECUTOR_INTERPRETER_H
#define NVPTX_OPT_TOOL_FUZZ_EXECUTOR_INTERPRETER_H

#include "tool/fuzz/executor/Code.h"
#include "tool/fuzz/machine/Machine.h"

#include "llvm/ADT/DenseMap.h"

namespace nvptxopt::executor {

/// What the threads of one launch share.
struct Execution : Machine {
  Execution(const Code &Loaded, Image Variables, Arguments Values,
            const Launch &Setup, uint8_t Garbage)
      : Machine(std::move(Variables), std::move(Values), Setup, Garbage),
        Loaded(Loaded) {}

  const Code &Loaded;
  /// For each line of 64 bytes in global memory, those that were written.
  llvm::DenseMap<Address, uint64_t> Written;
};

/// Runs one thread at a time. Its calls do not nest on the host's stack.
class Interpreter {
public:
  explicit Interpreter(Execution &Gpu) : Gpu(Gpu) {}

  /// Returns the first bytes of the entry's result.
  uint64_t run(const Routine &Entry);

  void jump(Slot Target) {
    const Instruction *To = Running->Body.data() + Target;
    if (To < Next)
      Gpu.step();
    Next = To;
  }
  void call(Address Callee, size_t Site);
  void leave();
  void exit() { Next = nullptr; }
  /// Drops what `alloca` has made since there were `Count` local objects.
  void restoreStack(uint64_t Count);

  void trap(const llvm::Twine &Problem) { Gpu.stop(Ending::Trapped, Problem); }
  /// What stands for a value that PTX leaves undefined.
  uint64_t garbage() const { return Gpu.garbage() * 0x0101010101010101ULL; }
  /// The host's address for the instruction's access at the operand `Base`.
  uint8_t *locate(const Instruction &I, Slot Base, unsigned Size, Use Kind);
  Address addressOf(const Instruction &I, Slot Base) const;

  Execution &Gpu;
  /// The running function's frame.
  uint64_t *R = nullptr;

private:
  struct Frame {
    const Routine *Function;
    size_t Base, FirstLocal;
    /// Where its caller goes on, and what that passed.
    const Instruction *Resume;
    const CallSite *Site;
  };

  void pushFrame(const Routine &Callee, const CallSite *Site);
  void allocateObjects();
  void callSystem(const Routine &Callee, const CallSite &Site);

  const Routine *Running = nullptr;
  const Instruction *Next = nullptr;
  std::vector<uint64_t> Slots;
  std::vector<Frame> Frames;
};

constexpr unsigned MaxAccessSize = 32;

inline Access alignedAccess(const Instruction &I, unsigned Size, Use Kind) {
  return {Size, I.Through, Kind,
          static_cast<uint16_t>(llvm::countr_zero(Size))};
}

/// The bits for `Size` bytes at `A` in a line of Execution::Written.
inline uint64_t bytesInLine(Address A, unsigned Size) {
  return llvm::maskTrailingOnes<uint64_t>(Size) << A % 64;
}

} // namespace nvptxopt::executor

#endif
