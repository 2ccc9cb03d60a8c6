// Proves which address space generic pointers are in. It follows pointer-sized
// words through arithmetic, aggregates, memory whose every write is known,
// integers and calls. What a function's callers decide stays symbolic, so that
// one analysis serves every specialisation of the function.
//
// The analysis is demand-driven and flow-insensitive. Starting from accesses,
// call arguments and results, it makes a SpaceGraph node for each word of a
// value or of an object's contents, with an edge from wherever that word may
// come. Anything unfamiliar is overdefined. The graph is then solved.

#ifndef NVPTX_OPT_PASSES_MEMORY_SPACEANALYSIS_H
#define NVPTX_OPT_PASSES_MEMORY_SPACEANALYSIS_H

#include "passes/analysis/PointerUses.h"
#include "passes/memory/SpaceGraph.h"

#include "llvm/IR/Operator.h"

#include <deque>
#include <map>

namespace nvptxopt {

using ModuleSpaces = llvm::DenseMap<const llvm::Function *, FunctionSpaces>;

class SpaceAnalysis {
public:
  /// Callees that are not in `Callees` may return anything.
  SpaceAnalysis(llvm::Function &F, const ModuleSpaces &Callees,
                PointerWalker &Walker);

  FunctionSpaces run() &&;

private:
  using Node = SpaceGraph::Node;
  /// The words that may be read within some bytes.
  struct Words {
    ByteRange Bytes;
    /// An aligned word is never part of one pointer and part of another.
    bool IsAligned;
    bool IsPointer;
    auto operator<=>(const Words &) const = default;
  };

  // Values and calls, in SpaceAnalysis.cpp.
  Node nodeOf(llvm::Value &V, int64_t Offset = 0);
  void expand(Node N, llvm::Value &V, int64_t Offset);
  void expandParam(Node N, llvm::Argument &Param, int64_t Offset);
  void expandAggregate(Node N, llvm::Instruction &I, int64_t Offset);
  void expandOperator(Node N, llvm::Operator &Op, int64_t Offset);
  void expandArithmetic(Node N, llvm::Operator &Op);
  void expandCall(Node N, llvm::CallInst &Call, int64_t Offset);
  Node nodeOfInput(const SpaceInput &Input);
  Node nodeOfArgument(llvm::CallInst &Call, const SpaceInput &Input);
  Node nodeOfResult(int64_t Offset);
  const FunctionSpaces *factsOfCallee(const llvm::CallInst &Call) const;
  bool isPlainIndex(llvm::Value &Amount) const;
  bool isWord(llvm::Type *T) const;
  bool holdsPointer(llvm::Type *T, int64_t Offset) const;

  // Memory, in SpacesInMemory.cpp.
  void addPointee(Node N, llvm::Value &Pointer, Words Read);
  Node nodeOfContents(llvm::Value &Object, Words Read);
  void expandContents(Node N, llvm::Value &Object, Words Read);
  void expandConstant(Node N, llvm::GlobalVariable &Variable, Words Read);
  void expandShared(Node N, llvm::GlobalVariable &Variable, Words Read);
  void addWrite(Node N, const Access &Write, Words Read);
  void addWordsOf(Node N, llvm::Value &V, ByteRange Bytes);
  const PointerUses &usesOf(llvm::Value &Object);

  llvm::Function &F;
  const ModuleSpaces &Callees;
  PointerWalker &Walker;
  const llvm::DataLayout &Layout;
  const int64_t WordSize;
  /// Whether the driver guarantees that the pointers it passes are global.
  const bool IsLaunched;
  /// Without this limit, a memmove that shifts an array would make a node for
  /// each element.
  const size_t MaxMemoryNodes;

  SpaceGraph Graph;
  /// Nodes get their edges from here, which keeps the native stack shallow.
  std::deque<std::function<void()>> Pending;
  llvm::DenseMap<std::pair<llvm::Value *, int64_t>, Node> ValueNodes;
  std::map<std::pair<llvm::Value *, Words>, Node> MemoryNodes;
  std::map<SpaceInput, Node> InputNodes;
  std::map<int64_t, Node> ResultNodes;
  std::map<llvm::Value *, PointerUses> Uses;
  std::map<llvm::Value *, std::optional<llvm::SmallVector<Access, 0>>>
      SharedStores;
  llvm::SmallVector<llvm::Value *> Returned;
  llvm::SmallVector<llvm::CallInst *> SelfCalls;
  FunctionSpaces Result;
};

} // namespace nvptxopt

#endif
