#include "tests/passes/memory/MemoryFixture.h"

#include <random>

namespace nvptxopt::test {
namespace {

struct FoldSharedOffsets : MemoryFixture {
  FoldSharedOffsets() : MemoryFixture("fold-shared-offsets") {}
};

/// Writes a kernel that reads @tile at random 32-bit expressions, which wrap
/// around on their way to an index that is in bounds.
class WrappingReads {
public:
  explicit WrappingReads(unsigned Seed) : Dice(Seed) {}

  std::string kernel(unsigned Reads) {
    for (unsigned Index = 0; Index != Reads; ++Index)
      addRead(Index);
    return "define ptx_kernel void @k(ptr %out) {\n%slot = alloca i32\n" +
           Body + "ret void\n}";
  }

private:
  struct Operand {
    std::string Name;
    uint32_t Value;
  };

  std::string emit(const std::string &Text) {
    std::string Name = "%v" + std::to_string(Count++);
    Body += Name + " = " + Text + "\n";
    return Name;
  }
  static Operand constant(uint32_t Value) {
    return {std::to_string(int32_t(Value)), Value};
  }
  Operand variable(uint32_t Value) {
    Body += "store volatile i32 " + constant(Value).Name + ", ptr %slot\n";
    return {emit("load volatile i32, ptr %slot"), Value};
  }
  Operand apply(const std::string &Opcode, const Operand &Left,
                const Operand &Right, uint32_t Value) {
    return {emit(Opcode + " i32 " + Left.Name + ", " + Right.Name), Value};
  }

  Operand expression(unsigned Depth) {
    if (Depth == 0)
      return Dice() % 2 ? variable(Dice()) : constant(Dice() % 41 - 20);
    Operand Left = expression(Depth - 1);
    unsigned Kind = Dice() % 4;
    if (Kind < 2) {
      Operand Right = expression(Dice() % Depth);
      return Kind ? apply("add", Left, Right, Left.Value + Right.Value)
                  : apply("sub", Left, Right, Left.Value - Right.Value);
    }
    // A shift by 31 makes a term that is too large to be an offset.
    uint32_t Amount = Dice() % 8 ? Dice() % 6 : 31;
    return Kind == 2
               ? apply("shl", Left, constant(Amount), Left.Value << Amount)
               : apply("mul", Left, constant(Amount - 3),
                       Left.Value * (Amount - 3));
  }

  void addRead(uint32_t Index) {
    std::string Number = std::to_string(Index);
    auto Element = [&](const std::string &At) {
      return emit("getelementptr inbounds i32, ptr addrspace(3) @tile, i64 " +
                  At);
    };
    std::string Own = Element(Number);
    Body += "store i32 " + Number + ", ptr addrspace(3) " + Own + "\n";
    Operand Wild = expression(/*Depth=*/4);
    Operand Sum = apply("add", Wild, variable(Index - Wild.Value), Index);
    std::string Extension = Dice() % 2 ? "zext" : "sext";
    std::string Wide = emit(Extension + " i32 " + Sum.Name + " to i64");
    std::string Read = emit("load i32, ptr addrspace(3) " + Element(Wide));
    std::string To = emit("getelementptr i32, ptr %out, i32 " + Number);
    Body += "store i32 " + Read + ", ptr " + To + "\n";
  }

  std::mt19937 Dice;
  std::string Body;
  unsigned Count = 0;
};

TEST_F(FoldSharedOffsets, IndicesThatWrapAroundKeepTheirValues) {
  for (unsigned Seed = 1; Seed != 5; ++Seed)
    expectSameValues("; CHECK: getelementptr i8, ptr addrspace(3)\n" +
                     WrappingReads(Seed).kernel(/*Reads=*/32));
}

} // namespace
} // namespace nvptxopt::test
