// Part of libnvvm.so.4 only. The linker's --wrap sends the allocations of the
// LLVM and the C++ library inside it through here, and leaves the host's alone.

#include "tool/nvvm/Recovery.h"

#include "llvm/Support/MathExtras.h"

using nvptxopt::countAllocation;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
extern "C" {

void *__real_malloc(size_t Bytes);
void *__real_calloc(size_t Count, size_t Bytes);
void *__real_realloc(void *Old, size_t Bytes);
void *__real_aligned_alloc(size_t Alignment, size_t Bytes);

void *__wrap_malloc(size_t Bytes) {
  countAllocation(Bytes);
  return __real_malloc(Bytes);
}

void *__wrap_calloc(size_t Count, size_t Bytes) {
  countAllocation(llvm::SaturatingMultiply(Count, Bytes));
  return __real_calloc(Count, Bytes);
}

void *__wrap_realloc(void *Old, size_t Bytes) {
  countAllocation(Bytes);
  return __real_realloc(Old, Bytes);
}

void *__wrap_aligned_alloc(size_t Alignment, size_t Bytes) {
  countAllocation(Bytes);
  return __real_aligned_alloc(Alignment, Bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier)
