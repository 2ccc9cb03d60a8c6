// What the OpenCL files share. They define what libclc lacks, and may call what
// it has. One build serves every 64-bit data layout, so no pointer is stored.

// Without the header, defining one overload hides the others from clang.
#include <opencl-c.h>

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define BUILTIN __attribute__((overloadable))
#define HELPER static inline __attribute__((overloadable, always_inline))

// Each of these calls Define once for each case, with the case first. A scalar
// has an empty width, so that `float##N` names every type.
#define FOR_VECTORS(Define, ...)                                               \
  Define(2, __VA_ARGS__) Define(3, __VA_ARGS__) Define(4, __VA_ARGS__)         \
  Define(8, __VA_ARGS__) Define(16, __VA_ARGS__)
#define FOR_WIDTHS(Define, ...)                                                \
  Define(, __VA_ARGS__) FOR_VECTORS(Define, __VA_ARGS__)
// Private and generic pointers are mangled alike, so one overload serves both.
#define FOR_SPACES(Define, ...)                                                \
  Define(global, __VA_ARGS__) Define(local, __VA_ARGS__)                       \
  Define(generic, __VA_ARGS__)

// Calls Define with each vector's width, and the two parts that it splits into.
#define FOR_SPLITS(Define, ...)                                                \
  Define(2, x, y, __VA_ARGS__) Define(3, xy, z, __VA_ARGS__)                   \
  Define(4, lo, hi, __VA_ARGS__) Define(8, lo, hi, __VA_ARGS__)                \
  Define(16, lo, hi, __VA_ARGS__)
#define SPLIT_UNARY(N, Low, High, Name, Result, T)                             \
  BUILTIN Result##N Name(T##N X) {                                             \
    return (Result##N)(Name(X.Low), Name(X.High));                             \
  }
#define SPLIT_BINARY(N, Low, High, Name, T)                                    \
  BUILTIN T##N Name(T##N X, T##N Y) {                                          \
    return (T##N)(Name(X.Low, Y.Low), Name(X.High, Y.High));                   \
  }

/// A sequentially consistent fence for the work-items in `Scope`.
HELPER void fence(memory_scope Scope) {
  if (Scope == memory_scope_all_svm_devices)
    __nvvm_membar_sys();
  else if (Scope == memory_scope_device)
    __nvvm_membar_gl();
  else
    __nvvm_membar_cta();
}
