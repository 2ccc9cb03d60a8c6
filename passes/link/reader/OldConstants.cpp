#include "passes/link/reader/OldConstants.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace nvptxopt {
namespace {

struct Opcode {
  bool IsDropped;
  /// As an instruction, it states no type for its second operand.
  bool IsBinary;
};

/// An opcode with its flags or predicate, up to the opening parenthesis.
struct Head {
  StringRef Text;
  Opcode Kind;
};

} // namespace

static std::optional<Opcode> opcodeNamed(StringRef Word) {
  return StringSwitch<std::optional<Opcode>>(Word)
      .Cases({"and", "or", "shl", "lshr", "ashr", "mul", "udiv", "sdiv", "urem",
              "srem", "fadd", "fsub", "fmul", "fdiv", "frem", "icmp", "fcmp"},
             Opcode{true, true})
      .Cases({"zext", "sext", "fptrunc", "fpext", "uitofp", "sitofp", "fptoui",
              "fptosi", "fneg", "select", "extractvalue", "insertvalue"},
             Opcode{true, false})
      .Cases({"add", "sub", "xor"}, Opcode{false, true})
      .Cases({"trunc", "ptrtoint", "inttoptr", "bitcast", "addrspacecast",
              "getelementptr", "extractelement", "insertelement",
              "shufflevector"},
             Opcode{false, false})
      .Default(std::nullopt);
}

static bool isModifier(StringRef Word) {
  return is_contained({"inbounds", "nuw", "nsw", "exact", "eq",  "ne",
                       "ugt",      "uge", "ult", "ule",   "sgt", "sge",
                       "slt",      "sle", "oeq", "ogt",   "oge", "olt",
                       "ole",      "one", "ord", "ueq",   "une", "uno"},
                      Word);
}

static std::optional<Head> headAtEndOf(StringRef Text) {
  for (StringRef Rest = Text; Rest.consume_back(" ");) {
    StringRef Word = Rest.substr(Rest.find_last_of(" \t\n([,") + 1);
    Rest = Rest.drop_back(Word.size());
    if (std::optional<Opcode> Kind = opcodeNamed(Word))
      return Head{Text.substr(Rest.size()), *Kind};
    if (!isModifier(Word))
      break;
  }
  return std::nullopt;
}

bool precedesOldConstant(StringRef Text) {
  std::optional<Head> Found = headAtEndOf(Text);
  return Found && Found->Kind.IsDropped;
}

/// The first `Wanted` outside brackets and strings.
static size_t findOutermost(StringRef Text, char Wanted) {
  int Depth = 0;
  bool Quoted = false;
  for (auto [Index, C] : enumerate(Text)) {
    Quoted ^= C == '"';
    if (Quoted)
      continue;
    if (C == Wanted && Depth == 0)
      return Index;
    Depth += StringRef("([{<").contains(C) - StringRef(")]}>").contains(C);
  }
  return StringRef::npos;
}

namespace {

class Expander {
public:
  /// Returns the text with names in place of the expressions, and appends the
  /// instructions that define those names.
  std::string expand(StringRef Text, std::string &Definitions) {
    std::string Result;
    bool Quoted = false;
    while (!Text.empty() && (Quoted || Text.front() != ';')) {
      char Next = Text.front();
      Text = Text.drop_front();
      Quoted ^= Next == '"';
      std::optional<Head> Found =
          Next == '(' && !Quoted ? headAtEndOf(Result) : std::nullopt;
      size_t End = Found ? findOutermost(Text, ')') : StringRef::npos;
      if (End == StringRef::npos) {
        Result += Next;
        continue;
      }
      std::string Value = expandOne(*Found, Text.take_front(End), Definitions);
      Result.resize(Result.size() - Found->Text.size());
      Result += Value;
      Text = Text.drop_front(End + 1);
    }
    return Result.append(Text);
  }

private:
  std::string expandOne(const Head &Start, StringRef Inside,
                        std::string &Definitions) {
    std::string Operands = expand(Inside, Definitions);
    if (!Start.Kind.IsDropped && Operands == Inside)
      return (Start.Text + "(" + Inside + ")").str();
    // Naming the second operand saves finding where its type ends.
    if (size_t Comma = findOutermost(Operands, ',');
        Start.Kind.IsBinary && Comma != StringRef::npos)
      Operands = Operands.substr(0, Comma + 1) +
                 define("freeze " + Operands.substr(Comma + 1), Definitions);
    return define(Start.Text.str() + Operands, Definitions);
  }

  std::string define(const std::string &Instruction, std::string &Definitions) {
    std::string Name = "%old.constant." + std::to_string(Count++);
    Definitions += Name + " = " + Instruction + " ";
    return Name;
  }

  unsigned Count = 0;
};

} // namespace

std::string expandOldConstants(StringRef Text) {
  Expander Constants;
  std::vector<std::string> Lines;
  bool InFunction = false;
  std::optional<size_t> FirstInstruction;
  for (StringRef Line : split(Text, '\n')) {
    StringRef Code = Line.split(';').first.trim();
    if (Code.starts_with("define ") || Code == "}") {
      InFunction = Code != "}" && !Code.ends_with("}");
      FirstInstruction.reset();
    } else if (InFunction && Code.size() > 1 && !Code.ends_with(":")) {
      FirstInstruction = FirstInstruction.value_or(Lines.size());
      std::string Definitions;
      Lines.push_back(Constants.expand(Line, Definitions));
      // Nothing may stand before a phi.
      Lines[Code.contains(" = phi ") ? *FirstInstruction : Lines.size() - 1]
          .insert(0, Definitions);
      continue;
    }
    Lines.push_back(Line.str());
  }
  return join(Lines, "\n");
}

} // namespace nvptxopt
