// A kernel's parameters, and seeded arguments for them.

#ifndef NVPTX_OPT_TOOL_FUZZ_MACHINE_ARGUMENTS_H
#define NVPTX_OPT_TOOL_FUZZ_MACHINE_ARGUMENTS_H

#include "tool/fuzz/machine/Memory.h"

namespace nvptxopt::machine {

/// A scalar inside a parameter.
struct Field {
  enum { Pointer, SmallInteger, Integer, Float } Kind;
  uint64_t Offset;
  unsigned Bits;
  Space Pointee = Space::Generic;
};

struct Parameter {
  uint64_t Size = 0;
  uint64_t Alignment = 1;
  bool ByValue = false;
  bool ReadOnly = false;
  std::vector<Field> Fields;
};

using Signature = std::vector<Parameter>;

struct Buffer {
  Bytes Content;
  Space Pointee;
  /// Where the buffer's address goes.
  unsigned Parameter;
  uint64_t Offset;
  unsigned AddressSize;
};

/// Plain bytes, as a driver takes them, so they suit any signature with the
/// same layout.
struct Arguments {
  std::vector<Bytes> Parameters;
  std::vector<Buffer> Buffers;

  void setAddress(const Buffer &Of, Address A);
};

Arguments makeArguments(const Signature &Parameters, const Launch &Setup);

} // namespace nvptxopt::machine

#endif
