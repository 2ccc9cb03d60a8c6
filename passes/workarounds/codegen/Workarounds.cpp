#include "passes/workarounds/codegen/Workarounds.h"
#include "passes/nvvm/Variables.h"
#include "passes/workarounds/LargeValues.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace nvptxopt {

/// Ends the name of a stand-in for a variable. No legal name has a dot.
static constexpr StringLiteral ForwardMark = ".$forward";

namespace {

struct VariableOrder {
  /// Each variable follows those in its initial value, except for `Forward`.
  SmallVector<GlobalVariable *> Sorted;
  /// The variables that close a cycle.
  SmallVector<GlobalVariable *> Forward;
};

} // namespace

static VariableOrder orderVariables(Module &M) {
  enum class State { New, Open, Forward, Done };
  struct Visit {
    GlobalVariable *Variable;
    bool IsLeaving;
  };
  VariableOrder Order;
  DenseMap<GlobalVariable *, State> States;
  SmallVector<Visit> Pending;
  for (GlobalVariable &Variable : reverse(M.globals()))
    Pending.push_back({&Variable, false});
  while (!Pending.empty()) {
    auto [Variable, IsLeaving] = Pending.pop_back_val();
    State &Now = States[Variable];
    if (IsLeaving) {
      Now = State::Done;
      Order.Sorted.push_back(Variable);
    } else if (Now == State::Open) {
      Now = State::Forward;
      Order.Forward.push_back(Variable);
    } else if (Now == State::New) {
      Now = State::Open;
      Pending.push_back({Variable, true});
      if (Variable->hasInitializer())
        for (GlobalVariable *Used : variablesIn(*Variable->getInitializer()))
          Pending.push_back({Used, false});
    }
  }
  return Order;
}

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

/// Sends all uses to a declaration, which repairPtx gives the real name.
static void declareAhead(GlobalVariable &Variable) {
  Module &M = *Variable.getParent();
  auto *StandIn = new GlobalVariable(
      M, Variable.getValueType(), Variable.isConstant(),
      GlobalValue::ExternalLinkage, nullptr, Variable.getName() + ForwardMark,
      &*M.global_begin(), GlobalValue::NotThreadLocal,
      Variable.getAddressSpace());
  StandIn->setAlignment(Variable.getAlign());
  Variable.replaceNonMetadataUsesWith(StandIn);
}

/// The printer aborts on a cycle, and sorts the rest by recursion, in an order
/// that differs from run to run.
static void sortVariables(Module &M) {
  VariableOrder Order = orderVariables(M);
  for (GlobalVariable *Variable : Order.Sorted) {
    M.removeGlobalVariable(Variable);
    M.insertGlobalVariable(Variable);
  }
  if (Order.Forward.empty())
    return;
  std::string Tag = moduleTag(M);
  for (GlobalVariable *Variable : Order.Forward) {
    makeVisible(*Variable, Tag);
    declareAhead(*Variable);
  }
}

static bool isOnlyTakenApart(const LoadInst &Load) {
  return all_of(Load.users(), IsaPred<ExtractValueInst, ExtractElementInst>);
}

/// The back end's own clean-up can leave a large load with a store as its only
/// user, and it then delays the load until the store. It does not look through
/// `freeze`, which costs nothing.
static void pinLargeLoads(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && isCopiedByLoop(Load->getType(), F.getDataLayout()) &&
        !isOnlyTakenApart(*Load)) {
      Load->setMetadata(LLVMContext::MD_noundef, nullptr);
      auto *Pinned = new FreezeInst(Load, "", std::next(Load->getIterator()));
      Load->replaceUsesWithIf(
          Pinned, [&](const Use &U) { return U.getUser() != Pinned; });
    }
}

void prepareForPrinting(Module &M) {
  sortVariables(M);
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    // An instruction there may be its own operand, which crashes the back end.
    EliminateUnreachableBlocks(F);
    pinLargeLoads(F);
  }
}

namespace {

/// A line that declares or defines a variable in global or constant memory.
struct VariableLine {
  /// Such as `.global .align 8 .u64 ring[2]`, without the linkage.
  StringRef Declaration;
  StringRef Name;
  /// From the `=` on; empty if there is none.
  StringRef Initializer;
};

} // namespace

static std::optional<VariableLine> parseVariable(StringRef Line) {
  for (StringRef Linkage : {".visible ", ".weak ", ".extern "})
    Line.consume_front(Linkage);
  if (!Line.starts_with(".global ") && !Line.starts_with(".const "))
    return std::nullopt;
  StringRef Declaration = Line.substr(0, Line.find_first_of("=;")).rtrim();
  return VariableLine{Declaration,
                      Declaration.rsplit(' ').second.split('[').first,
                      Line.substr(Line.find('='))};
}

static void forEachVariable(StringRef Ptx,
                            function_ref<void(const VariableLine &)> Visit) {
  for (StringRef Line : split(Ptx, '\n'))
    if (std::optional<VariableLine> Variable = parseVariable(Line))
      Visit(*Variable);
}

namespace {

/// Replacements of pieces of a text, added in the order of the text.
class Edits {
public:
  explicit Edits(std::string &Text) : Text(Text) {}

  void replace(StringRef Piece, StringRef With) {
    size_t Start = Piece.data() - Text.data();
    Result.append(Text, Copied, Start - Copied).append(With);
    Copied = Start + Piece.size();
  }

  void apply() {
    if (Copied != 0)
      Text = std::move(Result.append(Text, Copied));
  }

private:
  std::string &Text;
  std::string Result;
  size_t Copied = 0;
};

} // namespace

/// ptxas wants the declaration to have the very type of the definition, which
/// only the printer knows.
static void completeForwardDeclarations(std::string &Ptx) {
  if (!StringRef(Ptx).contains(ForwardMark))
    return;
  StringMap<StringRef> Definitions;
  SmallVector<VariableLine> StandIns;
  forEachVariable(Ptx, [&](const VariableLine &Variable) {
    if (Variable.Name.ends_with(ForwardMark))
      StandIns.push_back(Variable);
    else
      Definitions[Variable.Name] = Variable.Declaration;
  });
  Edits Declarations(Ptx);
  for (const VariableLine &StandIn : StandIns)
    Declarations.replace(
        StandIn.Declaration,
        Definitions.lookup(StandIn.Name.drop_back(ForwardMark.size())));
  Declarations.apply();

  Edits Uses(Ptx);
  for (size_t At = 0; (At = Ptx.find(ForwardMark, At)) != std::string::npos;
       At += ForwardMark.size())
    Uses.replace(StringRef(Ptx).substr(At, ForwardMark.size()), "");
  Uses.apply();
}

/// In an initial value, ptxas reads `table+-4` but not `table-4`.
static void respellNegativeOffsets(std::string &Ptx) {
  Edits Signs(Ptx);
  forEachVariable(Ptx, [&](const VariableLine &Variable) {
    StringRef Text = Variable.Initializer;
    for (size_t At = 0; (At = Text.find('-', At + 1)) != StringRef::npos;) {
      StringRef Left = Text.take_front(At);
      Left = Left.substr(Left.find_last_of("=+{(, ") + 1);
      // Otherwise it is the sign of a number or of an exponent.
      if (!Left.empty() && !isDigit(Left.front()) && Left.front() != '.')
        Signs.replace(Text.substr(At, 1), "+-");
    }
  });
  Signs.apply();
}

void repairPtx(std::string &Ptx) {
  completeForwardDeclarations(Ptx);
  respellNegativeOffsets(Ptx);
  // Names are ASCII by now and strings are escaped, so these are in comments,
  // where ptxas rejects them too.
  std::replace_if(
      Ptx.begin(), Ptx.end(), [](char C) { return !isASCII(C); }, '?');
}

} // namespace nvptxopt
