#ifndef NVPTX_OPT_TOOL_FUZZ_GENERATOR_FUNCTIONWRITER_H
#define NVPTX_OPT_TOOL_FUZZ_GENERATOR_FUNCTIONWRITER_H

#include "tool/fuzz/generator/ModuleWriter.h"

namespace nvptxopt::fuzz {

/// Writes one function as a series of random statements. All that they read is
/// mixed into one i32, the digest, which the function returns or stores. A
/// statement that finds nothing to work on writes nothing.
class FunctionWriter {
public:
  FunctionWriter(ModuleWriter &Module, std::string Name);

  void writeKernel();
  static std::vector<std::string> statementNames();

private:
  static constexpr unsigned MaxDepth = 4;

  enum Need { ToRead, ToWrite };

  struct Aggregate {
    std::string Name;
    const Shape *Type;
  };

  struct Statement {
    const char *Name;
    void (FunctionWriter::*Write)();
    unsigned Weight;
    /// One kernel in this many has the statement in its repertoire.
    unsigned Rarity;
  };

  /// What dominates the end of the current block.
  struct Scope {
    std::vector<Place> Places;
    std::vector<Aggregate> Aggregates;
    std::vector<std::string> Rows;
    /// Values of type i32, most of them the same in all lanes.
    std::vector<std::string> Integers;
    /// Variables whose lifetime ends with the innermost scope.
    std::vector<std::string> Mortal;
    /// The mask of the lanes that run this code; empty if it is not known.
    std::string Lanes;
  };

  // FunctionWriter.cpp: text, and the choice of statements.
  std::string fresh(const char *Prefix = "%v");
  void emit(std::string_view Pattern, Pieces Values = {});
  std::string value(std::string_view Pattern, Pieces Values = {});
  void startBlock(const std::string &Label);
  void describe(const std::string &Pointer);
  void finish(const std::string &Header, const std::string &Attributes);
  /// A device function that `WriteBody` fills when its name first comes up.
  std::string helper(const std::string &Name, const std::string &Result,
                     const std::string &Parameters,
                     llvm::function_ref<void(FunctionWriter &)> WriteBody,
                     std::optional<std::string> Linkage = std::nullopt);
  static llvm::ArrayRef<Statement> allStatements();
  void chooseRepertoire();
  void statement();
  void statements(unsigned AtMost);
  void readNewPlaces(size_t First);
  void endLifetimes();

  // Values.cpp
  std::string anyInteger();
  std::string anyCondition();
  std::string indexBelow(unsigned Limit);
  std::string anyValue(const Shape &Scalar);
  void mix(const std::string &Value, const Shape &Scalar);
  std::string anyRow();
  Place cellOf(const std::string &Row);
  void touchRow(const std::string &Row);

  // Places.cpp
  std::optional<Place> find(Need Use, ShapeTest Wanted);
  std::optional<Place> findLike(Need Use, const Shape *Type);
  Place anyPart();
  Place descend(Place From, ShapeTest Wanted);
  Place member(const Place &Of, unsigned Index);
  Place element(const Place &Of, const std::string &Index);
  Place bytesAt(const Place &In, unsigned Offset);
  Place anyRange(const Place &In, unsigned Size);
  Place generic(Place P);
  Place allocate(const Shape *Type, unsigned MinAlignment = 1);
  Place threadSlot(const Shape *Type, unsigned Space, const std::string &Name);
  static Place either(const Place &A, const Place &B, std::string Name);
  Place defineTable(const Shape *Type, const char *Kind, unsigned Space);
  void addTable();
  void addSharedCopy();
  void selectPlace();
  void castPlace();
  std::string disguise(const Place &P);
  void disguisePlace();
  void comparePlaces();

  // Accesses.cpp
  std::string load(const Place &From);
  void store(const std::string &Value, const Place &To);
  void readScalar(const Place &From);
  void writeScalar(const Place &To);
  void read();
  void write();
  void readPointer();
  void writePointer();
  void accessBytes();
  void atomic();
  void useAggregate();
  void readLargeAggregate();
  void fetchTexel();
  void exchangeAtBarrier();

  // Copies.cpp
  void transfer(const Place &To, const Place &From, const std::string &Size,
                bool MayOverlap);
  void setBytes(const Place &To, const std::string &Size);
  void copyWhole(const Place &To, const Place &From);
  void initialize(const Place &New);
  void spill(const Aggregate &Value);
  void storeMembers(const Aggregate &Value, const Place &To);
  Place newVariable(const Shape *Type, unsigned MinAlignment = 1);
  void addCopy();
  void copyThenEdit();
  void publish(const Place &Plain);
  void addClosure();
  void assign();
  void copyMembers();
  std::string anyLength(unsigned AtMost);
  unsigned anySize(unsigned AtMost);
  std::optional<Place> findPlain(Need Use);
  void copyBytes();
  void fillBytes();
  void copyThroughValue();

  // ControlFlow.cpp
  template <typename Body> void nested(Body Write) {
    Scope Outer = Live;
    Live.Mortal.clear();
    Live.Lanes.clear();
    ++Depth;
    Write();
    readNewPlaces(Outer.Places.size());
    endLifetimes();
    --Depth;
    Live = std::move(Outer);
  }
  void when(const std::string &Condition, llvm::function_ref<void()> Write);
  void jumpToEither(const std::string &First, const std::string &Second);
  void branch();
  void loop();
  void walkArray();
  void switchTables();

  // LongLoops.cpp
  struct LongLoop;
  std::string ringPosition(const LongLoop &Loop, unsigned Size);
  Place clearedRow();
  void longLoop();

  // Calls.cpp
  std::string putInView(const Place &Seen);
  Place takeFromView(Place Parameter);
  void writeCallee(Callee &Interface);
  void call(const Callee &Target, const std::vector<Place> &Arguments,
            const std::string &Levels);
  void callWithAnyArguments(const Callee &Target, const std::string &Levels);
  std::string levelsToPass();
  void callNew();
  void callAgain();
  void recurse();

  // Integers.cpp
  std::string edgeValue(const Number &Type);
  std::string opaque(const Number &Type, int64_t Value);
  std::string binary(const char *Opcode, const Number &Type,
                     const std::string &Left, const std::string &Right);
  std::string compare(const std::string &Test, const Number &Type,
                      const std::string &Left, const std::string &Right);
  std::string select(const std::string &Condition, const Number &Type,
                     const std::string &IfTrue, const std::string &IfFalse);
  std::string convert(const char *Opcode, const std::string &Value,
                      const Number &From, const Number &To);
  std::string intrinsic(const char *Name, const Number &Type,
                        llvm::ArrayRef<std::string> Operands,
                        const char *Rest = "");
  void mixAll(const std::string &Value, const Number &Type);
  std::string anyShift(const Number &Type, const std::string &Value);
  std::string anyDivision(const Number &Type, const std::string &Value);
  std::string anyWidening(const Number &Type);
  std::string anyExtremum(const Number &Type, const std::string &Value);
  std::string integerExpression(const Number &Type, unsigned Levels);
  void computeIntegers();
  void readAtWrappingIndex();

  // Floats.cpp
  Number anyFloatType(unsigned Lanes);
  std::string canonicalBits(const std::string &Value, const Number &Type,
                            bool MergeZeros = false);
  std::string floatLeaf(const Number &Type);
  std::string floatExpression(const Number &Type, unsigned Levels);
  void computeFloats();
  void editSignBit();

  // Warps.cpp
  std::string laneCondition();
  void warpOperation();
  void alignedOperation();
  void meetUnderBranch();
  void meetBetweenBranches();

  // Nulls.cpp
  std::string orAbsent(const Place &P, const std::string &Absent);
  void mergeWithNull();
  void passOptionalRow();

  // Stack.cpp
  std::string nextVariadic(const std::string &List, const Place &Expected);
  void callVariadic();
  void allocateInLoop();

  // Symbols.cpp
  std::string aliasOf(const Callee &Target);
  void compareFunctions();
  void useVariableAlias();
  void callLibraryName();

  // Kernel.cpp: each `add` returns the type and attributes of the parameter.
  std::string addByValueParameter(const std::string &Param);
  std::string addAggregateParameter(const std::string &Param);
  std::string addBufferParameter(const std::string &Param);
  std::string addKernelParameter(const std::string &Param);
  void initializeRows();

  ModuleWriter &Module;
  Choices &Dice = Module.Dice;
  Shapes &Types = Module.Types;
  const Shape *const Int32 = Types.integer(32);
  const std::string Name;
  /// This function and those that it was written for; empty in a kernel.
  std::vector<const Callee *> Unfinished;
  bool HasRecursed = false;
  /// Not a kernel that takes the address of a label or casts to parameter
  /// space.
  bool MayBeCalled = true;

  Scope Live;
  std::string Digest = "%gid";
  /// How many scopes, in this function and its callers, enclose this one.
  unsigned Depth = 0;

  std::string Subprogram, Location;
  std::string Block = "entry";
  std::string Allocas;
  std::vector<std::string> Lines;
};

} // namespace nvptxopt::fuzz

#endif
