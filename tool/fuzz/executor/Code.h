// PTX in its decoded form. Each call of a function gets a frame of 64-bit slots
// for its registers, constants and `.param` variables, so every operand is the
// number of a slot. Bits above a register's width mean nothing: readers drop
// them.

#ifndef NVPTX_OPT_TOOL_FUZZ_EXECUTOR_CODE_H
#define NVPTX_OPT_TOOL_FUZZ_EXECUTOR_CODE_H

#include "tool/fuzz/executor/Type.h"
#include "tool/ptx/Module.h"

#include "llvm/Support/Allocator.h"

#include <deque>

namespace nvptxopt::executor {

class Interpreter;
struct Instruction;

using Slot = uint32_t;
/// `Sink` takes results that nobody wants, of up to 128 bits.
enum : Slot { Sink, Zero = 2, Carry, FirstFreeSlot };

using Handler = void (*)(Interpreter &, const Instruction &);

/// What the fields after the operands mean is up to the handler.
struct Instruction {
  Handler Run = nullptr;
  /// At least five; those that the instruction does not have are `Zero`.
  Slot *Op = nullptr;
  int64_t Offset = 0;
  /// It runs unless the guard's low bit equals `SkipIf`.
  Slot Guard = Zero;
  bool SkipIf = true;
  Type T, From;
  Space Through = Space::Generic;
  RoundingMode Rounding = Nearest;
  uint8_t Mode = 0, Count = 1;
  bool Flushes = false, Saturates = false, Rectifies = false;
};

/// A parameter, an argument or a result: bytes in a frame.
struct Place {
  Slot First = Zero;
  /// An immediate has the size 0, and fits any parameter.
  uint64_t Size = 0, Alignment = 1;
};

/// A reference to a texture has no size, but its handle does.
inline uint64_t placeSize(const ptx::Variable &Declared) {
  return Declared.Space.ends_with("ref") ? sizeof(uint64_t) : Declared.Size;
}

struct CallSite {
  llvm::SmallVector<Place, 1> Results;
  llvm::SmallVector<Place, 4> Arguments;
};

/// A variable that each call allocates.
struct FrameObject {
  Slot AddressSlot;
  uint64_t Size, Alignment;
  /// The parameter that it is a copy of, since its address is taken.
  std::optional<Slot> Original;
};

struct SpecialRegister {
  Slot Home;
  uint64_t (*Read)(Interpreter &, unsigned Axis);
  unsigned Axis;
};

struct Routine {
  llvm::StringRef Name;
  const ptx::Function *Source = nullptr;
  /// Empty if no module defines the function.
  std::vector<Instruction> Body;
  std::vector<Place> Results, Parameters;
  Slot FrameSize = FirstFreeSlot;
  std::vector<std::pair<Slot, uint64_t>> Constants;
  std::vector<SpecialRegister> Specials;
  std::vector<FrameObject> Objects;
  std::vector<CallSite> Calls;
};

/// The address of the first routine; the others follow in steps of one.
constexpr Address FirstRoutine = 0x1000;

constexpr uint64_t MaxDynamicShared = 256 << 10;

struct Code {
  std::deque<std::string> Texts;
  std::deque<ptx::Module> Modules;
  std::vector<Routine> Routines;
  Image Variables;
  /// The shared object whose size a launch gives.
  std::optional<Address> DynamicShared;
  bool HasNonCoherentLoads = false;
  /// What instructions say when they stop a run.
  std::vector<std::string> Messages;
  llvm::BumpPtrAllocator Operands;
};

} // namespace nvptxopt::executor

#endif
