// What OpenCL's clGetKernelArgInfo says about one parameter of a kernel.

#ifndef NVPTX_OPT_PASSES_FRONTEND_ANNOTATIONS_ARGINFO_H
#define NVPTX_OPT_PASSES_FRONTEND_ANNOTATIONS_ARGINFO_H

#include "passes/nvvm/Annotations.h"

namespace llvm {
class Argument;
class DICompileUnit;
class DIType;
} // namespace llvm

namespace nvptxopt {

/// SPIR's numbering, which the metadata uses on every target.
enum class SpirSpace { Private, Global, Constant, Local, Generic };

struct ArgInfo {
  SpirSpace Space = SpirSpace::Private;
  std::string Access = "none";
  std::string Type, BaseType, Qualifiers, Name;
};

/// Everything but the name, from the IR alone.
ArgInfo argInfoFromIR(const llvm::Argument &Param, Role Annotated);

/// Replaces what the source type knows better, in clang's spelling.
void refineFromSource(ArgInfo &Info, const llvm::Argument &Param,
                      const llvm::DIType &Type,
                      const llvm::DICompileUnit &Unit);

/// OpenCL C's name for a number, such as "uint" or "half"; empty if it has
/// none.
std::string numberName(bool IsFloat, bool IsUnsigned, uint64_t Bits);
/// A vector type without its typedef.
std::string vectorBaseName(const std::string &Element, uint64_t Lanes);
/// The qualifiers of a pointer, in the order that clang lists them.
std::string qualifierList(bool Restrict, bool Const, bool Volatile);

} // namespace nvptxopt

#endif
