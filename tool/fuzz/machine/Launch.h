// What goes into a run of a kernel, and what comes out.

#ifndef NVPTX_OPT_TOOL_FUZZ_MACHINE_LAUNCH_H
#define NVPTX_OPT_TOOL_FUZZ_MACHINE_LAUNCH_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace nvptxopt::machine {

using Bytes = std::vector<uint8_t>;

/// The size of a grid or a block, or a position in one.
struct Dim3 {
  Dim3(unsigned X = 1, unsigned Y = 1, unsigned Z = 1) : X(X), Y(Y), Z(Z) {}

  unsigned count() const { return X * Y * Z; }
  /// The position with this number, where X runs fastest.
  Dim3 position(unsigned Number) const {
    return {Number % X, Number / X % Y, Number / X / Y};
  }
  unsigned operator[](unsigned Axis) const {
    return Axis == 0 ? X : Axis == 1 ? Y : Z;
  }

  unsigned X, Y, Z;
};

/// Whatever is not given here is made up from the seed. Each pointer among the
/// arguments, in structs too, gets a buffer of its own; so does each i64 of a
/// parameter with the attribute "oracle.pointers". Integers outside arrays are
/// below 4, unless the parameter has the attribute "oracle.random".
struct Launch {
  /// If empty: the first kernel for `run`, and each for `compare`.
  std::string Kernel;
  Dim3 Threads;
  Dim3 Blocks;
  /// The first eight bytes of parameters, by position from 0.
  std::map<unsigned, uint64_t> Values;
  /// The first bytes of buffers, numbered from 0 in the order of the pointers.
  std::map<unsigned, Bytes> Buffers;
  size_t BufferSize = 4096;
  uint64_t Seed = 1;
  /// The calls and loop iterations that all threads together may take.
  uint64_t Steps = 1000000;
  /// The bytes of shared memory that PTX finds behind `.extern .shared`.
  size_t DynamicShared = 16 << 10;
};

enum class Ending { Finished, Trapped, OutOfSteps, NotSupported };

struct Outcome {
  Ending How = Ending::Finished;
  /// Why the kernel did not finish.
  std::string Problem;
  std::vector<Bytes> Buffers;
  /// The variables in global memory that the host can see.
  std::map<std::string, Bytes> Variables;
  /// A hash of what was written to surfaces.
  uint64_t SurfaceWrites = 0;
  /// What `vprintf` wrote.
  std::string Printed;
  /// The result of a device function that was run as PTX in place of a kernel.
  uint64_t Returned = 0;
};

/// The first difference between two finished runs, or an empty string.
std::string difference(const Outcome &Expected, const Outcome &Actual);

} // namespace nvptxopt::machine

#endif
