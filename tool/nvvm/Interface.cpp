// The functions of libnvvm.so.4. They check their pointers, and keep exceptions
// from reaching C.

#include "tool/nvvm/Program.h"

#include <algorithm>
#include <cstring>
#include <new>

struct NvvmProgram : nvptxopt::Program {};

static nvvmResult withProgram(const void *Program, const auto &Work) {
  if (!Program)
    return NVVM_ERROR_INVALID_PROGRAM;
  try {
    return Work();
  } catch (const std::exception &) {
    return NVVM_ERROR_OUT_OF_MEMORY;
  }
}

template <typename T> static nvvmResult give(T *Place, T Value) {
  if (Place)
    *Place = Value;
  return NVVM_SUCCESS;
}

static nvvmResult add(nvvmProgram Program, NvvmProgram::Need Kind,
                      const char *Buffer, size_t Size, const char *Name) {
  return withProgram(Program, [&] {
    if (!Buffer)
      return NVVM_ERROR_INVALID_INPUT;
    std::string Content(Buffer, Size);
    // Callers often count the NUL that ends a text.
    if (Size && Content.find('\0') == Size - 1)
      Content.pop_back();
    Program->add({Name ? Name : "<unnamed>", std::move(Content)}, Kind);
    return NVVM_SUCCESS;
  });
}

static nvvmResult build(nvvmProgram Program, auto Step, int Count,
                        const char **Options) {
  return withProgram(Program, [&] {
    if (Count < 0 || (Count && !Options) ||
        std::count(Options, Options + Count, nullptr))
      return NVVM_ERROR_INVALID_OPTION;
    return (Program->*Step)({Options, static_cast<size_t>(Count)});
  });
}

static nvvmResult copyText(const std::string &Text, char *Buffer) {
  if (!Buffer)
    return NVVM_ERROR_INVALID_INPUT;
  std::memcpy(Buffer, Text.c_str(), Text.size() + 1);
  return NVVM_SUCCESS;
}

const char *nvvmGetErrorString(nvvmResult Result) {
  constexpr const char *Names[] = {"NVVM_SUCCESS",
                                   "NVVM_ERROR_OUT_OF_MEMORY",
                                   "NVVM_ERROR_PROGRAM_CREATION_FAILURE",
                                   "NVVM_ERROR_IR_VERSION_MISMATCH",
                                   "NVVM_ERROR_INVALID_INPUT",
                                   "NVVM_ERROR_INVALID_PROGRAM",
                                   "NVVM_ERROR_INVALID_IR",
                                   "NVVM_ERROR_INVALID_OPTION",
                                   "NVVM_ERROR_NO_MODULE_IN_PROGRAM",
                                   "NVVM_ERROR_COMPILATION",
                                   "NVVM_ERROR_CANCELLED"};
  auto Index = static_cast<size_t>(Result);
  return Index < std::size(Names) ? Names[Index] : "NVVM_ERROR unknown";
}

nvvmResult nvvmVersion(int *Major, int *Minor) {
  give(Major, 2);
  return give(Minor, 0);
}

nvvmResult nvvmIRVersion(int *Major, int *Minor, int *DebugMajor,
                         int *DebugMinor) {
  give(DebugMajor, 3);
  give(DebugMinor, 2);
  return nvvmVersion(Major, Minor);
}

nvvmResult nvvmCreateProgram(nvvmProgram *Program) {
  return withProgram(static_cast<const void *>(Program),
                     [&] { return give(Program, new NvvmProgram); });
}

nvvmResult nvvmDestroyProgram(nvvmProgram *Program) {
  return withProgram(Program ? *Program : nullptr, [&] {
    delete *Program;
    return give<nvvmProgram>(Program, nullptr);
  });
}

nvvmResult nvvmAddModuleToProgram(nvvmProgram Program, const char *Buffer,
                                  size_t Size, const char *Name) {
  return add(Program, NvvmProgram::Whole, Buffer, Size, Name);
}

nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram Program, const char *Buffer,
                                      size_t Size, const char *Name) {
  return add(Program, NvvmProgram::Lazy, Buffer, Size, Name);
}

nvvmResult nvvmVerifyProgram(nvvmProgram Program, int OptionCount,
                             const char **Options) {
  return build(Program, &NvvmProgram::verify, OptionCount, Options);
}

nvvmResult nvvmCompileProgram(nvvmProgram Program, int OptionCount,
                              const char **Options) {
  return build(Program, &NvvmProgram::compile, OptionCount, Options);
}

nvvmResult nvvmGetCompiledResultSize(nvvmProgram Program, size_t *Size) {
  return withProgram(Program,
                     [&] { return give(Size, Program->Ptx.size() + 1); });
}

nvvmResult nvvmGetCompiledResult(nvvmProgram Program, char *Buffer) {
  return withProgram(Program, [&] { return copyText(Program->Ptx, Buffer); });
}

nvvmResult nvvmGetProgramLogSize(nvvmProgram Program, size_t *Size) {
  return withProgram(Program,
                     [&] { return give(Size, Program->Log.size() + 1); });
}

nvvmResult nvvmGetProgramLog(nvvmProgram Program, char *Buffer) {
  return withProgram(Program, [&] { return copyText(Program->Log, Buffer); });
}
