#ifndef NVPTX_OPT_PASSES_MEMORY_SPACEGRAPH_H
#define NVPTX_OPT_PASSES_MEMORY_SPACEGRAPH_H

#include "passes/memory/SpaceFact.h"

namespace nvptxopt {

/// A sparse dataflow solver: each node's fact is the join of those that flow to
/// it along edges.
class SpaceGraph {
public:
  using Node = unsigned;

  /// What a node makes of an integer from the host.
  enum class HostIntegers { Keep, AreGlobal, AreUnknown };

  /// Remarks name `Subject` as the cause if the node's sources disagree.
  Node add(const llvm::Value *Subject, HostIntegers Rule = HostIntegers::Keep);
  void include(Node Target, const SpaceFact &Fact);
  void connect(Node Source, Node Target);
  void markOverdefined(Node Target);
  void markOverdefined(Node Target, const llvm::Value &Cause);
  void markOpaque(Node Target) { include(Target, {.IsOpaque = true}); }

  void solve();
  const SpaceFact &operator[](Node N) const { return Nodes[N].Fact; }

private:
  struct State {
    const llvm::Value *Subject;
    HostIntegers Rule;
    SpaceFact Fact;
    llvm::SmallVector<Node, 2> Targets;
  };

  std::vector<State> Nodes;
  llvm::SmallVector<Node> Changed;
};

} // namespace nvptxopt

#endif
