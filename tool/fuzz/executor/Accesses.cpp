// Loads, stores and the stack. The first operand of an access is its address,
// and `Count` elements follow.

#include "tool/fuzz/executor/Handlers.h"

#include <cstring>

using namespace llvm;

namespace nvptxopt::executor {

using Inst = const Instruction &;

static unsigned sizeOf(Inst I) { return I.T.bytes() * I.Count; }

/// A register that is wider than the element gets it extended.
static void readElements(Interpreter &X, Inst I, const uint8_t *From) {
  unsigned Size = I.T.bytes();
  for (unsigned Index = 1; Index <= I.Count; ++Index, From += Size) {
    uint64_t *To = &X.R[I.Op[Index]];
    *To = 0;
    std::memcpy(To, From, Size);
    if (I.T.isSigned())
      *To = I.T.extend(*To);
  }
}

static void writeElements(Interpreter &X, Inst I, uint8_t *To) {
  unsigned Size = I.T.bytes();
  for (unsigned Index = 1; Index <= I.Count; ++Index, To += Size)
    std::memcpy(To, &X.R[I.Op[Index]], Size);
}

static uint8_t *inFrame(Interpreter &X, Inst I) {
  return reinterpret_cast<uint8_t *>(&X.R[I.Op[0]]) + I.Offset;
}

/// An aligned load that starts inside an object cannot fault on a GPU, and LLVM
/// widens loads for that reason. What lies past the end is garbage.
static void load(Interpreter &X, Inst I) {
  unsigned Size = sizeOf(I);
  ArrayRef<uint8_t> Rest = X.Gpu.locateRest(
      X.addressOf(I, I.Op[0]), alignedAccess(I, Size, Use::Read), 1);
  if (Rest.size() >= Size)
    return readElements(X, I, Rest.data());
  std::array<uint8_t, MaxAccessSize> Padded;
  std::fill(copy(Rest, Padded.begin()), Padded.end(), X.Gpu.garbage());
  readElements(X, I, Padded.data());
}

static void loadParameterCopy(Interpreter &X, Inst I) {
  Instruction FromStack = I;
  FromStack.Through = Space::Local;
  load(X, FromStack);
}

/// Its cache is not kept coherent while the kernel runs.
static void loadNonCoherent(Interpreter &X, Inst I) {
  Address A = X.addressOf(I, I.Op[0]);
  load(X, I);
  if (X.Gpu.Written.lookup(A / 64) & bytesInLine(A, sizeOf(I)))
    X.trap("a non-coherent load of memory that the kernel has written");
}

static void store(Interpreter &X, Inst I) {
  writeElements(X, I, X.locate(I, I.Op[0], sizeOf(I), Use::Write));
}

static void takeAccessModifiers(Decoder &D) {
  D.ignoreMemoryModifiers();
  D.I.Through = D.space();
  D.I.Count = D.vectorLength();
  D.I.T = D.anyType();
  if (D.I.T == Predicate || sizeOf(D.I) > MaxAccessSize)
    D.fail();
}

/// Returns the `.param` variable if the address names one.
static std::optional<Place> takeAddress(Decoder &D) {
  std::optional<Place> Parameter = D.parameterAddress();
  if (Parameter)
    D.Op.push_back(Parameter->First);
  else
    D.address();
  return Parameter;
}

static void takeCacheHint(Decoder &D) {
  if (D.has("L2::cache_hint"))
    D.source(U64);
}

static Handler checkedInFrame(Decoder &D, const Place &Parameter, Handler Run) {
  uint64_t Size = sizeOf(D.I), Offset = D.I.Offset;
  uint64_t Needed = D.opcode() == "st" ? Size : 1;
  if (Needed > Parameter.Size || Offset > Parameter.Size - Needed)
    return D.trap("an access outside a parameter");
  if (!Size || Offset % Size || Parameter.Alignment < Size)
    return D.trap("a misaligned access to a parameter");
  return Run;
}

static Handler decodeLoad(Decoder &D) {
  bool IsNonCoherent = D.has("nc") || D.opcode() == "ldu";
  takeAccessModifiers(D);
  if (D.destinations() != D.I.Count)
    return nullptr;
  std::optional<Place> Parameter = takeAddress(D);
  std::rotate(D.Op.begin(), D.Op.end() - 1, D.Op.end());
  takeCacheHint(D);
  if (Parameter)
    return checkedInFrame(D, *Parameter, [](Interpreter &X, Inst I) {
      readElements(X, I, inFrame(X, I));
    });
  // ptxas moves a device function's parameter to the stack once its address is
  // taken, and then reads it from there whichever space the load names.
  if (D.I.Through == Space::Param && !D.Into.Source->IsKernel)
    return loadParameterCopy;
  D.Program.HasNonCoherentLoads |= IsNonCoherent;
  return IsNonCoherent ? loadNonCoherent : load;
}

static Handler decodeStore(Decoder &D) {
  takeAccessModifiers(D);
  std::optional<Place> Parameter = takeAddress(D);
  if (D.sources(D.I.T) != D.I.Count)
    return nullptr;
  takeCacheHint(D);
  if (Parameter)
    return checkedInFrame(D, *Parameter, [](Interpreter &X, Inst I) {
      writeElements(X, I, inFrame(X, I));
    });
  return store;
}

static Handler decodePrefetch(Decoder &D) {
  D.ignoreMemoryModifiers();
  D.choice({"L1", "L2"});
  D.I.Through = D.space();
  D.address();
  return doNothing;
}

static Handler decodeFence(Decoder &D) {
  D.ignoreMemoryModifiers();
  D.has("gl");
  return doNothing;
}

/// A stack pointer is the number of the thread's local objects.
static Handler decodeStackSave(Decoder &D) {
  D.type();
  D.destination();
  return [](Interpreter &X, Inst I) {
    X.R[I.Op[0]] = X.Gpu.thread().Local.objects().size();
  };
}

static Handler decodeStackRestore(Decoder &D) {
  D.source(D.I.T = D.type());
  return
      [](Interpreter &X, Inst I) { X.restoreStack(I.T.extend(X.R[I.Op[0]])); };
}

static Handler decodeAllocate(Decoder &D) {
  D.operands({D.I.T = D.type()});
  if (D.hasOperand())
    D.source(U32);
  return [](Interpreter &X, Inst I) {
    constexpr uint64_t LeastAlignment = 8;
    X.R[I.Op[0]] =
        X.Gpu.allocate(I.T.extend(X.R[I.Op[1]]),
                       std::max(U32.extend(X.R[I.Op[2]]), LeastAlignment));
  };
}

ArrayRef<Opcode> accessOpcodes() {
  static constexpr Opcode Table[] = {{"ld", decodeLoad},
                                     {"ldu", decodeLoad},
                                     {"st", decodeStore},
                                     {"prefetch", decodePrefetch},
                                     {"prefetchu", decodePrefetch},
                                     {"fence", decodeFence},
                                     {"membar", decodeFence},
                                     {"stacksave", decodeStackSave},
                                     {"stackrestore", decodeStackRestore},
                                     {"alloca", decodeAllocate}};
  return Table;
}

} // namespace nvptxopt::executor
