#ifndef NVPTX_OPT_PASSES_SUPPORT_PASSOPTIONS_H
#define NVPTX_OPT_PASSES_SUPPORT_PASSOPTIONS_H

#include "passes/nvvm/GpuTarget.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <functional>
#include <optional>
#include <vector>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace nvptxopt {

/// __launch_bounds__ for one kernel; 0 means no bound.
struct LaunchBounds {
  std::string Kernel;
  unsigned MaxThreads = 0;
  unsigned MinBlocks = 0;
  unsigned MaxClusterRank = 0;
};

/// Symbols whose role the IR does not state.
struct AnnotationOptions {
  std::vector<std::string> Kernels;
  std::vector<LaunchBounds> Bounds;
  std::vector<std::string> Textures;
  std::vector<std::string> Surfaces;
  bool KernelArgInfo = false;
};

struct LinkOptions {
  std::vector<std::string> Libraries;
  /// Empty paths are searched for when they are needed.
  std::string Libdevice;
  std::string Libclc;
  std::string CudaPath;
  /// If set, `Libdevice` is only a name. This gives bitcode with the part of
  /// libdevice that defines these symbols.
  std::function<llvm::Expected<std::string>(llvm::ArrayRef<std::string>)>
      ExcerptOfLibdevice;
  bool Internalize = false;
  std::vector<std::string> Exports;
  /// --relocatable: code in other modules may call this one's, and the reverse.
  bool Relocatable = false;
  /// Set when no later link could resolve a symbol: PTX without --relocatable.
  bool RequireDefinitions = false;
  /// Told the path of each library that is read.
  std::function<void(const std::string &)> OnLibraryRead;
  /// Runs `Read`, in which LLVM parses the library. LLVM trusts what it reads,
  /// so a process can set limits here, and blame a crash on that file.
  std::function<void(llvm::MemoryBufferRef Library,
                     llvm::function_ref<void()> Read)>
      GuardReading = [](auto, auto Read) { Read(); };
};

/// An unset flag leaves the choice to the module, and then to nvcc's default.
struct MathOptions {
  std::optional<bool> FlushToZero;
  std::optional<bool> PreciseDivision;
  std::optional<bool> PreciseSqrt;
  std::optional<bool> FuseMultiplyAdd;
  /// Use the approximate form of each maths function that nvcc has one for.
  bool ApproximateFunctions = false;
};

/// Everything that a pass may depend on, besides the module.
struct PassOptions {
  GpuTarget Target;
  AnnotationOptions Annotations;
  LinkOptions Link;
  MathOptions Math;
  /// Otherwise the output is IR, which may yet be linked and inlined.
  bool WritesPtx = true;
  /// Read constant-bank tables through L1 where the index may differ by lane.
  bool PerLaneGenericLoads = true;
  /// --atomics=cuda: take every atomic update for relaxed and device-wide.
  bool AssumeCudaAtomics = false;
  /// Ids from passes/workarounds/Workarounds.def.
  std::vector<std::string> DisabledWorkarounds;
  /// Runs `optimize<Level>` on pieces of a module in parallel. Without it, the
  /// pass takes the module whole.
  std::function<void(llvm::Module &, llvm::StringRef Level)> OptimizeInPieces;
};

} // namespace nvptxopt

#endif
