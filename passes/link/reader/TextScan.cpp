#include "passes/link/reader/TextScan.h"
#include "passes/link/reader/Annotations.h"
#include "passes/link/reader/Nesting.h"
#include "passes/link/reader/OldConstants.h"
#include "passes/link/reader/Repair.h"
#include "passes/nvvm/Annotations.h"

#include "llvm/ADT/StringMap.h"

#include <array>

using namespace llvm;

namespace nvptxopt {
namespace {

constexpr std::array<bool, 256> NameCharacters = [] {
  std::array<bool, 256> Table = {};
  for (int C = 0; C < 128; ++C)
    Table[C] = (C >= 'a' && C <= 'z') || (C >= 'A' && C <= 'Z') ||
               (C >= '0' && C <= '9') || C == '_' || C == '.' || C == '$' ||
               C == '-';
  return Table;
}();

bool isNameCharacter(char C) {
  return NameCharacters[static_cast<unsigned char>(C)];
}

/// The current element of a bracketed list, such as a parameter.
struct Element {
  const char *Start;
  /// The `*` that ends a typed pointer, if there has been one.
  const char *Star = nullptr;
};

struct NamedType {
  unsigned OwnDepth = 0;
  SmallVector<const NamedType *, 2> Parts;
};

struct Edit {
  StringRef Old;
  std::string New;
};

class Scanner {
public:
  explicit Scanner(StringRef Text) : Text(Text), At(Text.begin()) {}

  /// Stops at the first bracket that is too deep, and returns false.
  bool scan();
  unsigned line() const { return Text.take_front(offset()).count('\n') + 1; }
  bool hasDeepNamedType() const;
  std::string edited() const;

private:
  size_t offset() const { return At - Text.begin(); }
  StringRef rest() const { return Text.substr(offset()); }
  void skipPast(StringRef End);
  StringRef takeName();
  StringRef takeQuotedName();
  void open();
  void close();
  void scanLocal();
  void scanGlobal();
  void scanWord();
  void addPointeeType(StringRef Attribute);

  StringRef Text;
  const char *At;
  SmallVector<Element, 16> Open;
  std::vector<Edit> Edits;

  StringMap<NamedType> Types;
  /// The last `%name` outside all brackets, and the type being defined.
  StringRef LastName;
  NamedType *Defining = nullptr;
  /// The parser declares an intrinsic that is only called, if it knows the
  /// name.
  bool DeclaresAtomics = false;
  bool HasOldConstants = false;
};

} // namespace

void Scanner::skipPast(StringRef End) {
  size_t Found = rest().find(End);
  At = Found == StringRef::npos ? Text.end() : At + Found + End.size();
}

StringRef Scanner::takeName() {
  const char *Start = At;
  while (isNameCharacter(*At))
    ++At;
  return StringRef(Start, At - Start);
}

StringRef Scanner::takeQuotedName() {
  if (*At != '"')
    return takeName();
  const char *Start = ++At;
  skipPast("\"");
  return StringRef(Start, At - Start).rtrim('"');
}

void Scanner::open() {
  Open.push_back({At});
  if (Defining)
    Defining->OwnDepth = std::max<unsigned>(Defining->OwnDepth, Open.size());
}

void Scanner::close() {
  if (!Open.empty())
    Open.pop_back();
  if (Open.empty())
    Defining = nullptr;
}

void Scanner::scanLocal() {
  StringRef Name = takeQuotedName();
  if (Open.empty()) {
    LastName = Name;
    Defining = nullptr;
  } else if (Defining && *At != '*' && !rest().starts_with(" addrspace")) {
    Defining->Parts.push_back(&Types[Name]);
  }
}

void Scanner::scanGlobal() {
  StringRef Name = takeQuotedName();
  if (Open.empty())
    Defining = nullptr;
  if (!Name.starts_with(AtomicsPrefix))
    return;
  DeclaresAtomics |= Open.empty();
  Edits.push_back(
      {Name.take_front(AtomicsPrefix.size()), HiddenAtomicsPrefix.str()});
}

/// `%T* byval` becomes `%T* byval(%T)`.
void Scanner::addPointeeType(StringRef Attribute) {
  if (Open.empty() || !Open.back().Star || rest().ltrim().starts_with("("))
    return;
  const Element &Parameter = Open.back();
  StringRef Pointee =
      StringRef(Parameter.Start, Parameter.Star - Parameter.Start).rtrim();
  if (auto [Type, Space] = Pointee.rsplit("addrspace");
      Space.ends_with(")") && Space.count(')') == 1)
    Pointee = Type;
  std::string New = Attribute.str() + "(";
  // Comments and line ends stay where they were.
  while (!Pointee.empty()) {
    auto [Line, Later] = Pointee.split('\n');
    New += (Line.contains('"') ? Line : Line.split(';').first).trim();
    New += ' ';
    Pointee = Later;
  }
  Edits.push_back({Attribute, New + ")"});
}

void Scanner::scanWord() {
  StringRef Word = takeName();
  if (Word == "type" && Open.empty())
    Defining = &Types[LastName];
  else if (Word == "byval" || Word == "sret")
    addPointeeType(Word);
  else if (Word == "inrange" && *At != ':' && !rest().ltrim().starts_with("("))
    Edits.push_back({Word, ""});
  else if (Word == "DW_CC_LLVM_OpenCLKernel")
    Edits.push_back({Word, "DW_CC_LLVM_DeviceKernel"});
}

bool Scanner::scan() {
  while (At < Text.end()) {
    if (isNameCharacter(*At)) {
      scanWord();
      continue;
    }
    switch (*At++) {
    case '"':
      skipPast("\"");
      break;
    case ';':
      skipPast("\n");
      break;
    case '/':
      if (*At == '*')
        skipPast("*/");
      break;
    case '(':
      HasOldConstants |= precedesOldConstant(Text.take_front(offset() - 1));
      [[fallthrough]];
    case '[':
    case '{':
    case '<':
      open();
      if (Open.size() > MaxNesting)
        return false;
      break;
    case ')':
    case ']':
    case '}':
    case '>':
      close();
      break;
    case ',':
      if (!Open.empty())
        Open.back() = {At};
      break;
    case '*':
      if (!Open.empty())
        Open.back().Star = At - 1;
      break;
    case '%':
      scanLocal();
      break;
    case '@':
      scanGlobal();
      break;
    case '!':
      if (StringRef Name = takeName(); Name == AnnotationList && Open.empty())
        Edits.push_back({Name, HiddenAnnotationList.str()});
      break;
    default:
      break;
    }
  }
  return true;
}

bool Scanner::hasDeepNamedType() const {
  auto Expand = [](const NamedType &Type,
                   DepthGauge<const NamedType>::Nodes &Parts) {
    append_range(Parts, Type.Parts);
    return Type.OwnDepth;
  };
  DepthGauge<const NamedType> Gauge(Expand);
  return any_of(Types, [&](const auto &Type) {
    return Gauge.depth(Type.second) > MaxNesting;
  });
}

std::string Scanner::edited() const {
  std::string Result;
  if (Edits.empty() && !HasOldConstants)
    return Result;
  Result.reserve(Text.size());
  const char *Copied = Text.begin();
  for (const Edit &E : Edits) {
    if (E.Old == AtomicsPrefix && !DeclaresAtomics)
      continue;
    Result.append(Copied, E.Old.begin()).append(E.New);
    Copied = E.Old.end();
  }
  Result.append(Copied, Text.end());
  return HasOldConstants ? expandOldConstants(Result) : Result;
}

Expected<std::string> prepareText(StringRef Text, StringRef FileName) {
  Scanner Scan(Text);
  if (!Scan.scan())
    return createFileError(FileName + ":" + Twine(Scan.line()),
                           nestedTooDeeply("brackets are"));
  if (Scan.hasDeepNamedType())
    return createFileError(FileName, nestedTooDeeply("types are"));
  return Scan.edited();
}

} // namespace nvptxopt
