#ifndef NVPTX_OPT_TOOL_FUZZ_EXECUTOR_DECODER_H
#define NVPTX_OPT_TOOL_FUZZ_EXECUTOR_DECODER_H

#include "tool/fuzz/executor/Code.h"
#include "tool/fuzz/executor/Constants.h"
#include "tool/ptx/Statements.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"

#include <unordered_map>

namespace nvptxopt::executor {

class Decoder;

/// Takes an instruction's modifiers and operands, and returns its handler. If
/// that is null, or anything is left over, the instruction is not supported.
struct Opcode {
  llvm::StringRef Name;
  Handler (*Decode)(Decoder &);
};

llvm::ArrayRef<Opcode> accessOpcodes(), atomicOpcodes(), bitOpcodes(),
    comparisonOpcodes(), controlOpcodes(), conversionOpcodes(),
    integerOpcodes(), matrixOpcodes(), textureOpcodes(), warpOpcodes();
/// These are tried first where the last modifier is a float type.
llvm::ArrayRef<Opcode> floatOpcodes();

/// Leaves `Home` unset.
std::optional<SpecialRegister> specialRegisterNamed(llvm::StringRef Name);

/// Decodes one function.
class Decoder {
public:
  Decoder(Code &Program, Routine &Into, SymbolFinder FindGlobal)
      : Program(Program), Into(Into), FindGlobal(FindGlobal) {}

  llvm::Error decodeFunction(const ptx::Module &M);

  // The rest is for the opcodes, and is about the current instruction.

  Code &Program;
  Routine &Into;
  Instruction I;
  /// With all its modifiers.
  llvm::StringRef Name;
  llvm::StringRef opcode() const { return Name.split('.').first; }
  /// Marks the instruction as not supported.
  Handler fail() {
    Failed = true;
    return nullptr;
  }
  /// An instruction that traps when it is reached.
  Handler trap(const llvm::Twine &Problem);

  // Modifiers (Modifiers.cpp). Each is taken once, and has no dot.
  bool has(llvm::StringRef Modifier);
  /// The position in `Choices` of the modifier that is there.
  std::optional<unsigned> choice(llvm::ArrayRef<llvm::StringRef> Choices);
  /// The same, and fails if there is none.
  unsigned oneOf(llvm::ArrayRef<llvm::StringRef> Choices);
  void require(llvm::StringRef Modifier) { oneOf(Modifier); }
  /// The first type that is left. `packedType` also accepts lanes, and
  /// `anyType` 128 bits too.
  Type type();
  Type anyType();
  Type packedType();
  Space space();
  /// The 4 of `.v4`, or 1.
  unsigned vectorLength();
  std::optional<RoundingMode> rounding();
  /// Takes those that order memory or steer caches. Threads take turns on one
  /// memory, so they change nothing.
  void ignoreMemoryModifiers();

  // Operands (Operands.cpp). Each is added to `Op`, and takes its comma.
  Cursor Tokens;
  llvm::SmallVector<Slot, 16> Op;
  bool hasOperand() const { return !Tokens.Rest.empty(); }
  void expect(llvm::StringRef Token);
  void destination();
  /// `d` or `d|p`, as two operands.
  void destinationPair();
  void source(Type T);
  /// A destination and sources of these types.
  void operands(std::initializer_list<Type> Sources);
  /// `{a, b}`, or one operand with or without braces. Returns how many.
  unsigned destinations();
  unsigned sources(Type T);
  /// `[base+offset]`. It sets `I.Offset`, and `I.From` to the base's type.
  void address();
  /// Takes `[name+offset]` and sets `I.Offset`, if that names a `.param`.
  std::optional<Place> parameterAddress();
  /// `(a, b)` in a call.
  void places(llvm::SmallVectorImpl<Place> &Found);
  void label();
  /// The labels of a `.branchtargets`. Returns how many.
  unsigned labelList();
  /// The state space of the variable that is the next operand, if it is one.
  std::optional<Space> spaceOfVariable();
  Slot constant(uint64_t Value);
  Slot newSlots(uint64_t Bytes = 8);
  /// Adds an instruction that runs before the current one.
  void emit(Instruction New, llvm::ArrayRef<Slot> Operands);

private:
  /// What a name that the function declares stands for.
  struct Local {
    enum { Register, Parameter, Variable } Kind = Register;
    /// For a variable, the slot of its address.
    Place Where;
    Space Home = Space::Generic;
    /// A parameter of the function itself, and the slot of its address.
    bool IsInput = false;
    Slot AddressSlot = Zero;
  };

  struct Scope {
    unsigned Parent = 0;
    llvm::DenseMap<llvm::StringRef, Local> Names;
    /// From the `%r` of `%r<5>` to the declaration's count and size.
    llvm::DenseMap<llvm::StringRef, std::pair<uint64_t, uint64_t>> Ranges;
    llvm::DenseMap<llvm::StringRef, Slot> Labels;
    llvm::DenseMap<llvm::StringRef, std::vector<llvm::StringRef>> LabelLists;
  };

  struct LabelUse {
    llvm::StringRef Label;
    unsigned Scope, Operand;
    size_t Instruction = 0;
  };

  llvm::Error decodeStatement(const ptx::Statement &S);
  llvm::Error decodeDirective(const ptx::Statement &S);
  void decodeInstruction(const ptx::Statement &S);
  llvm::Error declare(const ptx::Variable &Declared);
  Place declareParameter(const ptx::Variable &Declared, bool IsInput);
  llvm::Error resolveLabels();
  Handler stopWith(Ending How, const llvm::Twine &Problem);

  Local *find(llvm::StringRef Word);
  Slot takeRegister();
  Slot takeValue(Type T);
  Slot addressSlotOf(Local &Named);
  uint64_t takeOffset();
  unsigned list(llvm::function_ref<void()> TakeOne);
  void endOperand();

  SymbolFinder FindGlobal;
  /// The first is empty, and ends each chain of parents.
  std::deque<Scope> Scopes{2};
  unsigned Current = 1;
  llvm::StringRef LastLabel;
  std::vector<LabelUse> LabelUses;
  std::unordered_map<uint64_t, Slot> Constants;
  llvm::SmallVector<llvm::StringRef, 8> Modifiers;
  bool Failed = false;
};

} // namespace nvptxopt::executor

#endif
