/* The C interface of nvptx-opt, which is that of NVIDIA's libNVVM. Any number
 * of threads may call it, each with programs of its own. */

#ifndef NVPTX_OPT_TOOL_NVVM_NVVM_H
#define NVPTX_OPT_TOOL_NVVM_NVVM_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  NVVM_SUCCESS = 0,
  NVVM_ERROR_OUT_OF_MEMORY = 1,
  NVVM_ERROR_PROGRAM_CREATION_FAILURE = 2,
  NVVM_ERROR_IR_VERSION_MISMATCH = 3,
  NVVM_ERROR_INVALID_INPUT = 4,
  NVVM_ERROR_INVALID_PROGRAM = 5,
  NVVM_ERROR_INVALID_IR = 6,
  NVVM_ERROR_INVALID_OPTION = 7,
  NVVM_ERROR_NO_MODULE_IN_PROGRAM = 8,
  NVVM_ERROR_COMPILATION = 9,
  NVVM_ERROR_CANCELLED = 10
} nvvmResult;

/* Modules, and the PTX and the log of the last call that worked on them. */
typedef struct NvvmProgram *nvvmProgram;

const char *nvvmGetErrorString(nvvmResult Result);
nvvmResult nvvmVersion(int *Major, int *Minor);
nvvmResult nvvmIRVersion(int *Major, int *Minor, int *DebugMajor,
                         int *DebugMinor);

nvvmResult nvvmCreateProgram(nvvmProgram *Program);
/* Also sets the handle to null. */
nvvmResult nvvmDestroyProgram(nvvmProgram *Program);

/* Copies textual IR or bitcode. The name is for messages, and may be null. */
nvvmResult nvvmAddModuleToProgram(nvvmProgram Program, const char *Buffer,
                                  size_t Size, const char *Name);
/* The same for a library, of which only what the program uses is linked. */
nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram Program, const char *Buffer,
                                      size_t Size, const char *Name);

/* Checks the options, and that the modules are valid IR and link. */
nvvmResult nvvmVerifyProgram(nvvmProgram Program, int OptionCount,
                             const char **Options);
nvvmResult nvvmCompileProgram(nvvmProgram Program, int OptionCount,
                              const char **Options);

/* Each size counts the text's final NUL. */
nvvmResult nvvmGetCompiledResultSize(nvvmProgram Program, size_t *Size);
nvvmResult nvvmGetCompiledResult(nvvmProgram Program, char *Buffer);
nvvmResult nvvmGetProgramLogSize(nvvmProgram Program, size_t *Size);
nvvmResult nvvmGetProgramLog(nvvmProgram Program, char *Buffer);

#ifdef __cplusplus
}
#endif

#endif
