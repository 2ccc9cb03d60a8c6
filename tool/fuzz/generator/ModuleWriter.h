// Kernels stay defined through three rules:
//  - Every place in scope is initialised, and is private to the thread or
//    read-only.
//  - Every pointer in memory points to a row: an array with one 16-byte cell
//    for each thread of the grid, which lives as long as the kernel.
//  - No address reaches the output, nor do the bits of a NaN that arithmetic
//    made.

#ifndef NVPTX_OPT_TOOL_FUZZ_GENERATOR_MODULEWRITER_H
#define NVPTX_OPT_TOOL_FUZZ_GENERATOR_MODULEWRITER_H

#include "tool/fuzz/generator/Generator.h"
#include "tool/fuzz/generator/Number.h"
#include "tool/fuzz/generator/Shapes.h"

#include "llvm/Support/NVPTXAddrSpace.h"

#include <optional>
#include <set>

namespace nvptxopt::fuzz {

using namespace llvm::NVPTXAS;

/// A pointer to an object of a known shape.
struct Place {
  std::string Name;
  const Shape *Type = nullptr;
  unsigned Alignment = 1;
  bool Writable = false;
  /// Places with different roots, neither 0, do not overlap.
  unsigned Root = 0;
  /// Where the object is, or generic if that is not known.
  unsigned Home = ADDRESS_SPACE_GENERIC;
  /// The address space of the pointer itself.
  unsigned Space = ADDRESS_SPACE_GENERIC;

  std::string pointerType() const;
};

/// What `fill` can put into text. A place is written with its pointer type.
struct Piece {
  Piece(std::string Text) : Text(std::move(Text)) {}
  Piece(const char *Text) : Text(Text) {}
  Piece(size_t Count) : Text(std::to_string(Count)) {}
  Piece(const Shape *Type) : Text(Type->Text) {}
  Piece(const Number &Type) : Text(Type.text()) {}
  Piece(const Place &P) : Text(P.pointerType() + " " + P.Name) {}

  std::string Text;
};
using Pieces = std::initializer_list<Piece>;

/// Replaces each `$` with the next piece.
std::string fill(std::string_view Pattern, Pieces Values);

enum class Passing {
  ByValue,
  ByReference,
  FirstClass,
  InViewByValue,
  InViewByReference
};

/// A device function. It takes an i32 and a recursion depth, then `Parameters`.
struct Callee {
  std::string Name;
  std::vector<std::pair<Passing, Place>> Parameters;
  /// A part of a parameter; without one, the result is an i32.
  std::optional<Place> Result;
  /// With a space after it, unless it is empty.
  std::string Linkage;
  /// As an alias states it.
  std::string Type;
};

/// What the functions of a module share.
struct ModuleWriter {
  ModuleWriter(Choices &Dice, const Traits &Allowed)
      : Dice(Dice), Allowed(Allowed) {}

  /// Whether any bytes of the shape may be read, and any written.
  bool isPlain(const Shape &S) const {
    return !S.HasPointers && (PaddingIsData || !S.HasPadding);
  }
  /// Whether the shape may be stored as one value, which spoils its padding.
  bool isFirstClass(const Shape &S) const {
    return S.Scalars <= 16 && !(PaddingIsData && S.HasPadding);
  }

  unsigned unique() { return ++Counter; }
  unsigned anyAlignment(const Shape &S);
  /// Adds a definition unless the module has it, and returns its name.
  std::string define(const std::string &Name, const std::string &Text);
  /// `Rest` is the text from the type on.
  std::string defineVariable(const std::string &Name, const std::string &Kind,
                             const std::string &Rest);
  std::string metadata(const std::string &Node);
  std::string constantOf(const Shape &S);
  /// Generic pointers to the rows that are variables.
  std::string globalRow();
  std::string sharedRow(unsigned Number);
  std::string texture(unsigned Number);
  /// A table of the values of a type that tend to go wrong, which no pass can
  /// read.
  std::string edgeTable(const Number &Element);
  std::string anyLinkage();
  std::string anyDeviceAttributes();
  std::string finish();

  Choices &Dice;
  const Traits &Allowed;
  Shapes Types{Dice};
  const bool PaddingIsData = Dice.oneIn(2);
  const bool HasDebugInfo = Dice.oneIn(6);
  const bool HasSharedRows = Dice.oneIn(2);
  /// Its PTX states no linkage, so it cannot be linked.
  const bool IsOpenCl = Dice.oneIn(12) && !Allowed.TwoModules;
  const bool HasShortPointers = Dice.oneIn(6) && Allowed.has("short-pointers");
  /// Matrix operations need whole warps, which take longer to run.
  const unsigned Threads =
      Allowed.Matrices && Dice.oneIn(24) ? 32 : ThreadsPerBlock;
  const unsigned ThreadsInGrid = Threads * Blocks;
  /// Some frontends leave the attribute out.
  const char *const Convergent =
      Allowed.Guarded && Dice.oneIn(2) ? "" : " convergent";
  /// How all functions treat denormal floats; null if they keep them.
  const char *const DenormalMode =
      Dice.oneIn(8) && Allowed.has("denormal-modes")
          ? Dice.from({"preserve-sign,preserve-sign", "ieee,preserve-sign"})
          : nullptr;
  /// One index in this many is known only at run time.
  const unsigned DynamicIndexOdds = Dice.from({1, 2, 2, 4, 100});
  /// The statements left to write.
  unsigned Budget = 0;
  /// Indices into the table of statements. Each kernel draws on a few kinds
  /// only, or no parameter would ever go unwritten.
  std::vector<unsigned> Repertoire;
  std::vector<Callee> Callees;
  std::set<std::string> Helpers;
  /// The member of each shape that was used last; reads should meet writes.
  std::map<const Shape *, unsigned> Focus;
  std::string Functions;

  static constexpr unsigned EdgeCount = 16;

  /// Metadata that exists if there is debug info.
  static constexpr const char *Unit = "!0", *File = "!1", *IntType = "!2";

private:
  unsigned Counter = 9;
  std::map<std::string, std::string> Definitions;
  std::vector<std::string> Annotations, DescribedVariables;
  std::string Metadata;
};

} // namespace nvptxopt::fuzz

#endif
