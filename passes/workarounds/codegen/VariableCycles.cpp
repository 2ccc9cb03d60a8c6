// The printer aborts on variables that point to themselves or to each other.
// Initial values are sent to a stand-in, which is printed as a declaration and
// then given the real name:
//
//   .extern .global .align 8 .u64 ring;
//   .visible .global .align 8 .u64 ring = generic(ring);

#include "passes/workarounds/codegen/PrinterFaults.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

namespace nvptxopt {

/// Ends the name of a stand-in for a variable. No legal name has a dot.
static constexpr StringLiteral ForwardMark = ".$forward";

/// Tells this module's variables from those of others that it is linked with.
static std::string moduleTag(const Module &M) {
  std::string Names = M.getSourceFileName();
  for (const GlobalValue &Symbol : M.global_values())
    Names += Symbol.getName();
  return "$" + utohexstr(xxh3_64bits(Names));
}

/// PTX can declare a variable ahead of its definition only with `.extern`,
/// which a local one cannot satisfy.
static void makeVisible(GlobalVariable &Variable, StringRef Tag) {
  if (!Variable.hasLocalLinkage())
    return;
  Variable.setLinkage(GlobalValue::ExternalLinkage);
  // The host finds an externally initialised variable by name.
  if (!Variable.isExternallyInitialized())
    Variable.setName(Variable.getName() + Tag);
}

static GlobalVariable *makeStandIn(GlobalVariable &Variable) {
  Module &M = *Variable.getParent();
  auto *StandIn = new GlobalVariable(
      M, Variable.getValueType(), Variable.isConstant(),
      GlobalValue::ExternalLinkage, nullptr, Variable.getName() + ForwardMark,
      &*M.global_begin(), GlobalValue::NotThreadLocal,
      Variable.getAddressSpace());
  StandIn->setAlignment(Variable.getAlign());
  return StandIn;
}

void declareCyclesAhead(Module &M) {
  VariableOrder Order = orderVariables(M);
  if (Order.Forward.empty())
    return;
  std::string Tag = moduleTag(M);
  ValueToValueMapTy StandIns;
  for (GlobalVariable *Variable : Order.Forward) {
    makeVisible(*Variable, Tag);
    StandIns[Variable] = makeStandIn(*Variable);
  }
  for (GlobalVariable *Variable : Order.Sorted)
    if (Variable->hasInitializer() && !Variable->hasAppendingLinkage())
      Variable->setInitializer(MapValue(Variable->getInitializer(), StandIns));
}

/// ptxas wants the declaration to have the very type of the definition, which
/// only the printer knows.
void completeForwardDeclarations(const ptx::Module &M, ptx::Edits &Changes) {
  StringMap<StringRef> StandIns;
  for (const ptx::Variable &Variable : M.Variables)
    if (StringRef Name = Variable.Name; Name.consume_back(ForwardMark))
      StandIns[Name] = Variable.Declaration;
  if (StandIns.empty())
    return;
  for (const ptx::Variable &Variable : M.Variables) {
    if (StringRef StandIn = StandIns.lookup(Variable.Name); !StandIn.empty())
      Changes.replace(StandIn, Variable.Declaration);
    for (ptx::Lexer Tokens(Variable.Initializer); !Tokens.atEnd();)
      if (StringRef Token = Tokens.take(); Token.ends_with(ForwardMark))
        Changes.erase(Token.take_back(ForwardMark.size()));
  }
}

} // namespace nvptxopt
