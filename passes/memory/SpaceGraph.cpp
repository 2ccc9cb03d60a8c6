#include "passes/memory/SpaceGraph.h"

#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

unsigned joinSpaces(unsigned A, unsigned B) {
  if (A == B || B == SpaceFact::Unknown)
    return A;
  if (A == SpaceFact::Unknown)
    return B;
  if (std::min(A, B) == NVPTXAS::ADDRESS_SPACE_GLOBAL &&
      std::max(A, B) == SpaceFact::FromHost)
    return SpaceFact::FromHost;
  // A block's own shared memory is a part of its cluster's.
  if (std::min(A, B) == NVPTXAS::ADDRESS_SPACE_SHARED &&
      std::max(A, B) == NVPTXAS::ADDRESS_SPACE_SHARED_CLUSTER)
    return NVPTXAS::ADDRESS_SPACE_SHARED_CLUSTER;
  return SpaceFact::Overdefined;
}

SpaceGraph::Node SpaceGraph::add(const Value *Subject, HostIntegers Rule) {
  Nodes.push_back({Subject, Rule});
  return Nodes.size() - 1;
}

void SpaceGraph::include(Node Target, const SpaceFact &Fact) {
  State &To = Nodes[Target];
  unsigned Space = Fact.Space;
  if (Space == SpaceFact::FromHost && To.Rule != HostIntegers::Keep)
    Space = To.Rule == HostIntegers::AreGlobal
                ? unsigned(NVPTXAS::ADDRESS_SPACE_GLOBAL)
                : unsigned(SpaceFact::Overdefined);

  SpaceFact &Old = To.Fact;
  SpaceFact New = {joinSpaces(Old.Space, Space), Old.Inputs | Fact.Inputs,
                   Old.IsOpaque || Fact.IsOpaque};
  if (Old.Space == SpaceFact::Overdefined ||
      std::tie(New.Space, New.Inputs, New.IsOpaque) ==
          std::tie(Old.Space, Old.Inputs, Old.IsOpaque))
    return;
  if (New.Space == SpaceFact::Overdefined)
    New = {.Space = New.Space, .Cause = Fact.Cause ? Fact.Cause : To.Subject};
  Old = New;
  Changed.push_back(Target);
}

void SpaceGraph::connect(Node Source, Node Target) {
  Nodes[Source].Targets.push_back(Target);
  include(Target, SpaceFact(Nodes[Source].Fact));
}

void SpaceGraph::markOverdefined(Node Target) {
  include(Target, {.Space = SpaceFact::Overdefined});
}

void SpaceGraph::markOverdefined(Node Target, const Value &Cause) {
  include(Target, {.Space = SpaceFact::Overdefined, .Cause = &Cause});
}

void SpaceGraph::solve() {
  while (!Changed.empty()) {
    Node Source = Changed.pop_back_val();
    SpaceFact Fact = Nodes[Source].Fact;
    for (Node Target : Nodes[Source].Targets)
      include(Target, Fact);
  }
}

} // namespace nvptxopt
