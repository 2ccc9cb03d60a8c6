#ifndef NVPTX_OPT_TOOL_FUZZ_GENERATOR_NUMBER_H
#define NVPTX_OPT_TOOL_FUZZ_GENERATOR_NUMBER_H

#include "llvm/ADT/APInt.h"

#include <string>
#include <vector>

namespace llvm {
struct fltSemantics;
} // namespace llvm

namespace nvptxopt::fuzz {

/// A type to compute with: an integer, a float, or a vector of either.
struct Number {
  enum Family { Integer, Float, BrainFloat };

  unsigned Bits;
  unsigned Lanes = 1;
  Family Kind = Integer;

  Number element() const { return {Bits, 1, Kind}; }
  Number asInteger() const { return {Bits, Lanes}; }
  Number withBits(unsigned Other) const { return {Other, Lanes}; }
  const llvm::fltSemantics &semantics() const;

  std::string text() const;
  /// As in the name of an intrinsic.
  std::string suffix() const;
  /// These bits in each lane.
  std::string constant(const llvm::APInt &Value) const;
  std::string constant(int64_t Value) const;
  /// The bits of values at which operations change their behaviour.
  std::vector<llvm::APInt> edges() const;
};

} // namespace nvptxopt::fuzz

#endif
