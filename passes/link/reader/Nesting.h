#ifndef NVPTX_OPT_PASSES_LINK_READER_NESTING_H
#define NVPTX_OPT_PASSES_LINK_READER_NESTING_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace llvm {
class MDNode;
class Module;
} // namespace llvm

namespace nvptxopt {

/// LLVM follows nesting by recursion, so its stack is what these protect.
constexpr unsigned MaxNesting = 1024;
constexpr unsigned MaxMetadataChain = 10000;

llvm::Error nestedTooDeeply(llvm::StringRef What, unsigned Limit = MaxNesting);

/// Checks a bitcode module's table of types, which LLVM takes quadratic time to
/// read if it is deep. Corruption is left for the reader to report.
llvm::Error checkTypeTable(llvm::StringRef BitcodeModule);

/// Checks constants and metadata before the verifier descends into them.
/// `Nodes` receives all the metadata that the module leads to.
llvm::Error checkNesting(const llvm::Module &M,
                         std::vector<llvm::MDNode *> &Nodes);

/// Measures the longest path from nodes of a graph, without recursion and
/// visiting each node once. An edge that closes a cycle does not count.
template <typename Node> class DepthGauge {
public:
  using Nodes = llvm::SmallVectorImpl<Node *>;
  /// Appends a node's children, and returns the node's own depth.
  using Expander = llvm::function_ref<unsigned(Node &, Nodes &)>;

  explicit DepthGauge(Expander Expand) : Expand(Expand) {}

  unsigned depth(Node &Root) {
    unsigned Result = 0;
    Pending.push_back(&Root);
    while (!Pending.empty() || !Path.empty()) {
      bool Finished = !Path.empty() && Path.back().Base == Pending.size();
      unsigned Depth = Finished ? leave() : enter(*Pending.pop_back_val());
      unsigned &Deepest = Path.empty() ? Result : Path.back().Below;
      Deepest = std::max(Deepest, Depth);
    }
    return Result;
  }

private:
  struct Step {
    Node *At;
    /// The node's children are the pending nodes from this index on.
    size_t Base;
    unsigned Own, Below;
  };

  unsigned enter(Node &Next) {
    auto [Known, IsNew] = Depths.try_emplace(&Next, 0);
    if (IsNew) {
      size_t Base = Pending.size();
      Path.push_back({&Next, Base, Expand(Next, Pending), 0});
    }
    return Known->second;
  }

  unsigned leave() {
    Step Last = Path.pop_back_val();
    return Depths[Last.At] = Last.Own + Last.Below;
  }

  Expander Expand;
  llvm::DenseMap<Node *, unsigned> Depths;
  llvm::SmallVector<Node *> Pending;
  llvm::SmallVector<Step> Path;
};

} // namespace nvptxopt

#endif
