// The one model of PTX, for patching, merging, reporting and executing. Every
// part of it points into the text, which must outlive it. Function bodies and
// initial values stay text until someone reads them (Statements.h).

#ifndef NVPTX_OPT_TOOL_PTX_MODULE_H
#define NVPTX_OPT_TOOL_PTX_MODULE_H

#include "tool/ptx/Lexer.h"

#include <vector>

namespace nvptxopt::ptx {

enum class Linkage { Internal, Visible, Weak, Common, Extern };

/// A variable, a parameter or a register.
struct Variable {
  Linkage Link = Linkage::Internal;
  /// Such as ".shared", ".param" or ".reg". For a reference to a texture,
  /// surface or sampler it is ".texref", ".surfref" or ".samplerref".
  llvm::StringRef Space;
  /// The type of a scalar element, such as ".b8".
  llvm::StringRef Type;
  /// For a parameter with `.ptr`, the space that it points to, or else ".ptr".
  llvm::StringRef Pointee;
  llvm::StringRef Name;
  /// In bytes. An array of unstated length has the size 0.
  uint64_t Size = 0, Alignment = 1;
  /// The 2 of `.v2`.
  unsigned VectorLength = 1;
  /// The 5 of `%r<5>`, which declares %r0 to %r4.
  std::optional<uint64_t> RegisterCount;
  /// From after the linkage to before the `=`.
  llvm::StringRef Declaration;
  /// What follows the `=`, if there is one.
  llvm::StringRef Initializer;
};

/// The size in bytes of a type such as ".f16x2", or 0 if it is not a type.
unsigned sizeOfType(llvm::StringRef Type);

/// Reads a declaration without its semicolon. It may declare several names.
llvm::SmallVector<Variable, 1> parseVariables(llvm::StringRef Declaration);

struct Function {
  Linkage Link = Linkage::Internal;
  bool IsKernel = false;
  llvm::StringRef Name;
  std::vector<Variable> Results, Parameters;
  /// What stands between the parameters and the body, without the dot.
  std::vector<std::pair<std::string, std::vector<uint64_t>>> Directives;
  /// The text between the braces; a prototype has none.
  std::optional<llvm::StringRef> Body;
};

struct SourceFile {
  llvm::StringRef Number;
  /// The quoted path and whatever follows it.
  llvm::StringRef Path;
};

struct Section {
  llvm::StringRef Name, Body;
};

struct Alias {
  llvm::StringRef Name, Aliasee;
};

/// Something at file scope.
struct Item {
  enum KindType {
    Header,
    Variables,
    Prototype,
    Definition,
    Alias,
    File,
    Section,
    Pragma,
    Assembly,
    Unknown
  };
  KindType Kind;
  /// From its first token to its last.
  llvm::StringRef Text;
};

struct Module {
  /// Never fails: what it cannot read becomes an unknown item.
  explicit Module(llvm::StringRef Text, Assembly Mode = Assembly::Read);

  llvm::StringRef Text;
  Assembly Mode;

  llvm::StringRef Version, Cpu;
  /// Whether `.target` has the option `debug`.
  bool IsDebug = false;
  unsigned AddressSize = 32;

  /// Everything, in the order of the text. The lists below have the details.
  std::vector<Item> Items;
  std::vector<Variable> Variables;
  /// Prototypes and definitions.
  std::vector<Function> Functions;
  std::vector<Alias> Aliases;
  std::vector<SourceFile> Files;
  std::vector<Section> Sections;
};

} // namespace nvptxopt::ptx

#endif
