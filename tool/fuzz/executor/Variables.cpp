#include "tool/fuzz/executor/Linker.h"

#include "llvm/Support/xxhash.h"

#include <bit>
#include <cstring>

using namespace llvm;

namespace nvptxopt::executor {

constexpr uint64_t MaxVariableSize = 64 << 20;

static Region &regionOf(Space S, Image &Variables) {
  return S == Space::Shared     ? Variables.Shared
         : S == Space::Constant ? Variables.Constant
                                : Variables.Global;
}

Expected<Symbol> placeVariable(const ptx::Variable &Declared, Code &Into) {
  // The IR oracle makes the same handle.
  if (Declared.Space.ends_with("ref"))
    return Symbol{xxh3_64bits(Declared.Name)};
  uint64_t Size = Declared.Size;
  if (!Size && !Declared.Initializer.empty())
    Size =
        (Declared.Initializer.count(',') + 1) * ptx::sizeOfType(Declared.Type);
  Space Home = spaceNamed(Declared.Space.substr(1)).value_or(Space::Local);
  if (Home == Space::Local || Home == Space::Param || Size > MaxVariableSize ||
      Declared.Alignment > MaxVariableSize)
    return createStringError("the variable '" + Declared.Name + "'");

  Region &Objects = regionOf(Home, Into.Variables);
  Object New{Bytes(Size), Home == Space::Constant};
  // Code that takes offset 0 for a null pointer then goes wrong, as on a GPU.
  Address A = Home != Space::Global && Objects.objects().empty()
                  ? Objects.addAtZero(std::move(New))
                  : Objects.add(std::move(New), Declared.Alignment);
  if (Home == Space::Shared)
    Into.Variables.UninitializedShared.push_back(A);
  if (Home == Space::Global && Declared.Link != ptx::Linkage::Internal)
    Into.Variables.VisibleVariables[Declared.Name.str()] = A;
  return Symbol{A, Home};
}

Error initializeVariable(const ptx::Variable &Declared, Symbol Placed,
                         SymbolFinder Find, Code &Into) {
  if (Declared.Initializer.empty() || Declared.Space.ends_with("ref"))
    return Error::success();
  auto Fail = [&] {
    return createStringError("the initial value of '" + Declared.Name + "'");
  };
  std::optional<Type> T = typeNamed(Declared.Type.substr(1));
  if (!T || T->Bits > 64 || Placed.Home == Space::Shared)
    return Fail();
  SmallVector<StringRef> Words;
  for (ptx::Lexer Text(Declared.Initializer); !Text.atEnd();)
    Words.push_back(Text.take());
  Cursor Tokens{Words};
  MutableArrayRef<uint8_t> Rest =
      regionOf(Placed.Home, Into.Variables).find(Placed.Value, 0)->Content;
  bool IsList = Tokens.takeIf("{");
  do {
    if (IsList && Tokens.peek() == "}")
      break;
    std::optional<uint64_t> Value = takeConstant(Tokens, *T, Find);
    if (!Value || Rest.size() < T->bytes())
      return Fail();
    std::memcpy(Rest.data(), &*Value, T->bytes());
    Rest = Rest.drop_front(T->bytes());
  } while (Tokens.takeIf(","));
  if ((IsList && !Tokens.takeIf("}")) || !Tokens.Rest.empty())
    return Fail();
  return Error::success();
}

} // namespace nvptxopt::executor
