#include "tool/fuzz/harness/Gpu.h"
#include "tool/fuzz/oracle/Program.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"

using namespace llvm;

namespace nvptxopt::fuzz {

using oracle::Verdict;

/// Recursion keeps the driver from working the size out. It sets this much
/// aside for every thread that the GPU can hold, which is gigabytes.
constexpr size_t StackBytes = 16 << 10;

static sys::DynamicLibrary &driverLibrary() {
  static auto Library =
      sys::DynamicLibrary::getPermanentLibrary("libcuda.so.1");
  return Library;
}

bool hasCudaDriver() { return driverLibrary().isValid(); }

namespace {

/// Calls the driver, until the first call that fails.
struct Driver {
  std::string Problem;

  template <typename... Types>
  void operator()(const char *Name, Types... Values) {
    if (!Problem.empty())
      return;
    auto *Function = reinterpret_cast<int (*)(Types...)>(
        driverLibrary().getAddressOfSymbol(Name));
    if (int Status = Function ? Function(Values...) : -1)
      Problem = std::string(Name) + " failed with " + std::to_string(Status);
  }
};

} // namespace

static std::vector<oracle::Bytes> launch(Driver &Cuda, void *Kernel,
                                         oracle::Arguments Values,
                                         const oracle::Launch &Setup) {
  std::vector<uint64_t> Addresses(Values.Buffers.size());
  for (auto [B, Address] : zip(Values.Buffers, Addresses)) {
    Cuda("cuMemAlloc_v2", &Address, B.Content.size());
    Cuda("cuMemcpyHtoD_v2", Address, B.Content.data(), B.Content.size());
    Values.setAddress(B, Address);
  }
  SmallVector<void *> Parameters;
  for (oracle::Bytes &Value : Values.Parameters)
    Parameters.push_back(Value.data());
  Cuda("cuLaunchKernel", Kernel, Setup.Blocks.X, Setup.Blocks.Y, Setup.Blocks.Z,
       Setup.Threads.X, Setup.Threads.Y, Setup.Threads.Z, 0U, nullptr,
       Parameters.data(), nullptr);

  std::vector<oracle::Bytes> Buffers;
  for (auto [B, Address] : zip(Values.Buffers, Addresses)) {
    Cuda("cuMemcpyDtoH_v2", B.Content.data(), Address, B.Content.size());
    Cuda("cuMemFree_v2", Address);
    Buffers.push_back(B.Content);
  }
  return Buffers;
}

static bool isNewerThanGpu(Driver &Cuda, StringRef Ptx) {
  constexpr int MajorCapability = 75, MinorCapability = 76;
  int Major = 0, Minor = 0, Target = 0;
  Cuda("cuDeviceGetAttribute", &Major, MajorCapability, 0);
  Cuda("cuDeviceGetAttribute", &Minor, MinorCapability, 0);
  return Cuda.Problem.empty() &&
         !Ptx.split(".target sm_").second.consumeInteger(10, Target) &&
         Target > 10 * Major + Minor;
}

/// A few such frames would overflow the stack that a launch gets here.
static bool hasLargeFrame(StringRef Ptx) {
  constexpr size_t MostFrameBytes = StackBytes / 4;
  for (StringRef Rest = Ptx; !Rest.empty();) {
    Rest = Rest.split("__local_depot").second.drop_while(isDigit);
    if (size_t Bytes = 0; Rest.consume_front("[") &&
                          !Rest.consumeInteger(10, Bytes) &&
                          Bytes > MostFrameBytes)
      return true;
  }
  return false;
}

oracle::Comparison compareWithGpu(const std::string &IR, const std::string &Ptx,
                                  oracle::Launch Setup) {
  if (StringRef(Ptx).contains("texmode_independent") ||
      StringRef(Ptx).contains(".texref"))
    return {Verdict::NotSupported, "textures, or OpenCL"};
  if (hasLargeFrame(Ptx))
    return {Verdict::NotSupported, "a large stack frame"};
  auto Code = oracle::loadProgram(IR, oracle::Semantics::Source, "");
  if (!Code)
    return {Verdict::NotSupported, toString(Code.takeError())};
  const oracle::Kernel *Entry = Code->findKernel("");
  if (!Entry)
    return {Verdict::NotSupported, "no kernel"};
  Setup.Threads = Entry->Threads.value_or(Setup.Threads);
  oracle::Arguments Values = makeArguments(Entry->Parameters, Setup);
  oracle::Outcome Expected = execute(*Code, *Entry, Values, Setup, 0);
  if (Expected.How != oracle::Ending::Finished)
    return {Verdict::Undefined, Expected.Problem};

  Driver Cuda;
  void *Context = nullptr, *Module = nullptr, *Kernel = nullptr;
  Cuda("cuInit", 0U);
  Cuda("cuDevicePrimaryCtxRetain", &Context, 0);
  Cuda("cuCtxSetCurrent", Context);
  constexpr int StackSizeLimit = 0;
  Cuda("cuCtxSetLimit", StackSizeLimit, StackBytes);
  if (isNewerThanGpu(Cuda, Ptx))
    return {Verdict::NotSupported, "a newer GPU"};
  if (!Cuda.Problem.empty())
    return {Verdict::NotSupported, Cuda.Problem};

  Cuda("cuModuleLoadData", &Module, Ptx.c_str());
  Cuda("cuModuleGetFunction", &Kernel, Module, Entry->Name.c_str());
  oracle::Outcome Actual{.Buffers = launch(Cuda, Kernel, Values, Setup)};
  Cuda("cuModuleUnload", Module);
  std::string Problem =
      Cuda.Problem.empty() ? difference(Expected, Actual) : Cuda.Problem;
  return {Problem.empty() ? Verdict::Same : Verdict::Different, Problem};
}

} // namespace nvptxopt::fuzz
