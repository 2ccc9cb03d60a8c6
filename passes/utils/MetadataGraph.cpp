#include "passes/utils/MetadataGraph.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

using Visitor = function_ref<void(MDNode &)>;

static void visitIfNode(Metadata *Operand, Visitor Visit) {
  if (auto *Node = dyn_cast_or_null<MDNode>(Operand))
    Visit(*Node);
}

template <typename Holder>
static void visitAttachments(const Holder &Value, Visitor Visit) {
  SmallVector<std::pair<unsigned, MDNode *>> Attachments;
  Value.getAllMetadata(Attachments);
  for (const auto &Attachment : Attachments)
    Visit(*Attachment.second);
}

static void visitInstruction(const Instruction &I, Visitor Visit) {
  visitAttachments(I, Visit);
  for (const DbgRecord &Record : I.getDbgRecordRange()) {
    visitIfNode(Record.getDebugLoc().getAsMDNode(), Visit);
    if (const auto *Variable = dyn_cast<DbgVariableRecord>(&Record))
      visitIfNode(Variable->getRawVariable(), Visit);
    else
      visitIfNode(cast<DbgLabelRecord>(Record).getRawLabel(), Visit);
  }
  if (const auto *Call = dyn_cast<CallInst>(&I))
    for (const Value *Argument : Call->args())
      if (const auto *Wrapper = dyn_cast<MetadataAsValue>(Argument))
        visitIfNode(Wrapper->getMetadata(), Visit);
}

void forEachMetadataRoot(const Module &M, Visitor Visit) {
  for (const NamedMDNode &List : M.named_metadata())
    for (const MDNode *Node : List.operands())
      visitIfNode(const_cast<MDNode *>(Node), Visit);
  for (const GlobalObject &Object : M.global_objects())
    visitAttachments(Object, Visit);
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      visitInstruction(I, Visit);
}

std::vector<MDNode *> reachableMetadata(const Module &M) {
  SetVector<MDNode *, std::vector<MDNode *>> Nodes;
  auto Add = [&](MDNode &Node) { Nodes.insert(&Node); };
  forEachMetadataRoot(M, Add);
  for (size_t Next = 0; Next < Nodes.size(); ++Next)
    for (Metadata *Operand : Nodes[Next]->operands())
      visitIfNode(Operand, Add);
  return Nodes.takeVector();
}

bool replaceMetadata(Module &M, function_ref<MDNode *(MDNode &)> Replace) {
  DenseMap<const Metadata *, MDNode *> Replacements;
  std::vector<MDNode *> Nodes = reachableMetadata(M);
  for (MDNode *&Node : Nodes)
    if (MDNode *New = Replace(*Node))
      Replacements[std::exchange(Node, New)] = New;
  if (Replacements.empty())
    return false;

  for (MDNode *Node : Nodes)
    for (unsigned I = 0; I < Node->getNumOperands(); ++I)
      if (MDNode *New = Replacements.lookup(Node->getOperand(I).get()))
        Node->replaceOperandWith(I, New);
  for (NamedMDNode &List : M.named_metadata())
    for (unsigned I = 0; I < List.getNumOperands(); ++I)
      if (MDNode *New = Replacements.lookup(List.getOperand(I)))
        List.setOperand(I, New);
  return true;
}

} // namespace nvptxopt
