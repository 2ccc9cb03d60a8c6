// A kernel's first parameter is `global int *Report`, which starts as zeros.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define CHECK(...) (void)((__VA_ARGS__) || (Report[0] = __LINE__))
#define FINISH() atomic_inc(&Report[1])

// The value of X, which the compiler cannot know.
#define OPAQUE(T, X) ({ volatile T Copy = (X); Copy; })
