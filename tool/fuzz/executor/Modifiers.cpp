// The part of the decoder that takes an instruction's modifiers.

#include "tool/fuzz/executor/Decoder.h"

using namespace llvm;

namespace nvptxopt::executor {

bool Decoder::has(StringRef Modifier) { return choice(Modifier).has_value(); }

std::optional<unsigned> Decoder::choice(ArrayRef<StringRef> Choices) {
  for (StringRef &Modifier : Modifiers)
    if (const auto *Found = llvm::find(Choices, Modifier);
        Found != Choices.end()) {
      Modifiers.erase(&Modifier);
      return Found - Choices.begin();
    }
  return std::nullopt;
}

unsigned Decoder::oneOf(ArrayRef<StringRef> Choices) {
  std::optional<unsigned> Found = choice(Choices);
  Failed |= !Found;
  return Found.value_or(0);
}

/// Takes the first modifier that `Parse` knows.
template <typename T>
static std::optional<T> takeFirst(SmallVectorImpl<StringRef> &Modifiers,
                                  std::optional<T> (*Parse)(StringRef)) {
  for (StringRef &Modifier : Modifiers)
    if (std::optional<T> Found = Parse(Modifier)) {
      Modifiers.erase(&Modifier);
      return Found;
    }
  return std::nullopt;
}

Type Decoder::anyType() {
  std::optional<Type> Found = takeFirst(Modifiers, typeNamed);
  Failed |= !Found;
  return Found.value_or(U32);
}

Type Decoder::packedType() {
  Type T = anyType();
  Failed |= T.Bits > 64;
  return Failed ? U32 : T;
}

Type Decoder::type() {
  Type T = packedType();
  Failed |= T.Lanes != 1;
  return T;
}

Space Decoder::space() {
  return takeFirst(Modifiers, spaceNamed).value_or(Space::Generic);
}

unsigned Decoder::vectorLength() {
  std::optional<unsigned> Found = choice({"v2", "v4", "v8"});
  return Found ? 2 << *Found : 1;
}

std::optional<RoundingMode> Decoder::rounding() {
  // The order is that of RoundingMode.
  std::optional<unsigned> Found = choice({"rz", "rn", "rp", "rm"});
  return Found ? std::optional(static_cast<RoundingMode>(*Found))
               : std::nullopt;
}

void Decoder::ignoreMemoryModifiers() {
  static constexpr StringRef Harmless[] = {"weak",
                                           "volatile",
                                           "relaxed",
                                           "acquire",
                                           "release",
                                           "acq_rel",
                                           "sc",
                                           "mmio",
                                           "cta",
                                           "cluster",
                                           "gpu",
                                           "sys",
                                           "ca",
                                           "cg",
                                           "cs",
                                           "lu",
                                           "cv",
                                           "wb",
                                           "wt",
                                           "L1::evict_normal",
                                           "L1::evict_unchanged",
                                           "L1::evict_first",
                                           "L1::evict_last",
                                           "L1::no_allocate",
                                           "L2::evict_normal",
                                           "L2::evict_first",
                                           "L2::evict_last",
                                           "L2::64B",
                                           "L2::128B",
                                           "L2::256B"};
  while (choice(Harmless))
    ;
}

} // namespace nvptxopt::executor
