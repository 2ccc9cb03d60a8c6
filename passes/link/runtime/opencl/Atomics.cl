// 64-bit atom_* functions, and the atomics of OpenCL 2. libclc has the latter
// only for 32 bits, and only with an order and a scope.
//
// Each operation is relaxed, and fences around it give the order. The linker
// narrows the functions without `_explicit` to the device.

#include "Overloads.inc"

#define RELAXED memory_order_relaxed, memory_scope_all_svm_devices
#define ATOMIC(Space, T, Pointer) ((volatile Space atomic_##T *)(Pointer))

#define ATOM_UPDATE(Space, T, Name, Operation)                                 \
  BUILTIN T atom_##Name(volatile Space T *P, T Value) {                        \
    return __opencl_atomic_##Operation(ATOMIC(Space, T, P), Value, RELAXED);   \
  }
#define ATOM_FUNCTIONS(Space, T)                                               \
  ATOM_UPDATE(Space, T, add, fetch_add)                                        \
  ATOM_UPDATE(Space, T, sub, fetch_sub)                                        \
  ATOM_UPDATE(Space, T, and, fetch_and)                                        \
  ATOM_UPDATE(Space, T, or, fetch_or)                                          \
  ATOM_UPDATE(Space, T, xor, fetch_xor)                                        \
  ATOM_UPDATE(Space, T, min, fetch_min)                                        \
  ATOM_UPDATE(Space, T, max, fetch_max)                                        \
  ATOM_UPDATE(Space, T, xchg, exchange)                                        \
  BUILTIN T atom_inc(volatile Space T *P) { return atom_add(P, (T)1); }        \
  BUILTIN T atom_dec(volatile Space T *P) { return atom_sub(P, (T)1); }        \
  BUILTIN T atom_cmpxchg(volatile Space T *P, T Expected, T Value) {           \
    __opencl_atomic_compare_exchange_strong(ATOMIC(Space, T, P), &Expected,    \
                                            Value, memory_order_relaxed,       \
                                            RELAXED);                          \
    return Expected;                                                           \
  }
ATOM_FUNCTIONS(global, long)
ATOM_FUNCTIONS(global, ulong)
ATOM_FUNCTIONS(local, long)
ATOM_FUNCTIONS(local, ulong)

HELPER void fenceBefore(memory_order Order, memory_scope Scope) {
  if (Order != memory_order_relaxed && Order != memory_order_acquire)
    fence(Scope);
}

HELPER void fenceAfter(memory_order Order, memory_scope Scope) {
  if (Order != memory_order_relaxed && Order != memory_order_release)
    fence(Scope);
}

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags Flags,
                                    memory_order Order, memory_scope Scope) {
  if (Flags && Order != memory_order_relaxed)
    fence(Scope);
}

#define LIST(...) __VA_ARGS__

// Defines the forms without a scope, and without an order too.
#define SHORT_FORMS(Result, Name, Parameters, Arguments)                       \
  BUILTIN Result Name##_explicit(LIST Parameters, memory_order Order) {        \
    return Name##_explicit(LIST Arguments, Order, memory_scope_device);        \
  }                                                                            \
  BUILTIN Result Name(LIST Parameters) {                                       \
    return Name##_explicit(LIST Arguments, memory_order_seq_cst);              \
  }

#define UPDATE(Space, T, Name)                                                 \
  BUILTIN T Name##_explicit(volatile Space atomic_##T *P, T Value,             \
                            memory_order Order, memory_scope Scope) {          \
    fenceBefore(Order, Scope);                                                 \
    T Old = __opencl_##Name(P, Value, RELAXED);                                \
    fenceAfter(Order, Scope);                                                  \
    return Old;                                                                \
  }                                                                            \
  SHORT_FORMS(T, Name, (volatile Space atomic_##T * P, T Value), (P, Value))

#define COMPARE_EXCHANGE(ExpectedSpace, Space, T, Name)                        \
  BUILTIN bool Name##_explicit(volatile Space atomic_##T *P,                   \
                               ExpectedSpace T *Expected, T Value,             \
                               memory_order Success, memory_order Failure,     \
                               memory_scope Scope) {                           \
    T Seen = *Expected;                                                        \
    fenceBefore(Failure == memory_order_seq_cst ? Failure : Success, Scope);   \
    bool Stored = __opencl_atomic_compare_exchange_strong(                     \
        P, &Seen, Value, memory_order_relaxed, RELAXED);                       \
    fenceAfter(Failure == memory_order_relaxed ? Success : Failure, Scope);    \
    if (!Stored)                                                               \
      *Expected = Seen;                                                        \
    return Stored;                                                             \
  }                                                                            \
  BUILTIN bool Name##_explicit(volatile Space atomic_##T *P,                   \
                               ExpectedSpace T *Expected, T Value,             \
                               memory_order Success, memory_order Failure) {   \
    return Name##_explicit(P, Expected, Value, Success, Failure,               \
                           memory_scope_device);                               \
  }                                                                            \
  BUILTIN bool Name(volatile Space atomic_##T *P, ExpectedSpace T *Expected,   \
                    T Value) {                                                 \
    return Name##_explicit(P, Expected, Value, memory_order_seq_cst,           \
                           memory_order_seq_cst);                              \
  }
#define COMPARE_EXCHANGES(Space, T, Name)                                      \
  COMPARE_EXCHANGE(global, Space, T, Name)                                     \
  COMPARE_EXCHANGE(local, Space, T, Name)                                      \
  COMPARE_EXCHANGE(generic, Space, T, Name)

#define ACCESSES(Space, T)                                                     \
  BUILTIN void atomic_init(volatile Space atomic_##T *P, T Value) {            \
    __opencl_atomic_init(P, Value);                                            \
  }                                                                            \
  BUILTIN T atomic_load_explicit(volatile Space atomic_##T *P,                 \
                                 memory_order Order, memory_scope Scope) {     \
    fenceBefore(Order, Scope);                                                 \
    T Value = __opencl_atomic_load(P, RELAXED);                                \
    fenceAfter(Order, Scope);                                                  \
    return Value;                                                              \
  }                                                                            \
  SHORT_FORMS(T, atomic_load, (volatile Space atomic_##T * P), (P))            \
  BUILTIN void atomic_store_explicit(volatile Space atomic_##T *P, T Value,    \
                                     memory_order Order, memory_scope Scope) { \
    fenceBefore(Order, Scope);                                                 \
    __opencl_atomic_store(P, Value, RELAXED);                                  \
  }                                                                            \
  SHORT_FORMS(void, atomic_store, (volatile Space atomic_##T * P, T Value),    \
              (P, Value))                                                      \
  UPDATE(Space, T, atomic_exchange)                                            \
  COMPARE_EXCHANGES(Space, T, atomic_compare_exchange_strong)                  \
  COMPARE_EXCHANGES(Space, T, atomic_compare_exchange_weak)

#define ARITHMETIC(Space, T)                                                   \
  ACCESSES(Space, T)                                                           \
  UPDATE(Space, T, atomic_fetch_add)                                           \
  UPDATE(Space, T, atomic_fetch_sub)

#define INTEGER_FUNCTIONS(Space, T)                                            \
  ARITHMETIC(Space, T)                                                         \
  UPDATE(Space, T, atomic_fetch_and)                                           \
  UPDATE(Space, T, atomic_fetch_or)                                            \
  UPDATE(Space, T, atomic_fetch_xor)                                           \
  UPDATE(Space, T, atomic_fetch_min)                                           \
  UPDATE(Space, T, atomic_fetch_max)

FOR_SPACES(INTEGER_FUNCTIONS, int)
FOR_SPACES(INTEGER_FUNCTIONS, uint)
FOR_SPACES(INTEGER_FUNCTIONS, long)
FOR_SPACES(INTEGER_FUNCTIONS, ulong)
FOR_SPACES(ARITHMETIC, float)
FOR_SPACES(ARITHMETIC, double)

#define FLAG_FUNCTIONS(Space, ...)                                             \
  BUILTIN bool atomic_flag_test_and_set_explicit(                              \
      volatile Space atomic_flag *P, memory_order Order, memory_scope Scope) { \
    return atomic_exchange_explicit(P, 1, Order, Scope);                       \
  }                                                                            \
  SHORT_FORMS(bool, atomic_flag_test_and_set,                                  \
              (volatile Space atomic_flag * P), (P))                           \
  BUILTIN void atomic_flag_clear_explicit(                                     \
      volatile Space atomic_flag *P, memory_order Order, memory_scope Scope) { \
    atomic_store_explicit(P, 0, Order, Scope);                                 \
  }                                                                            \
  SHORT_FORMS(void, atomic_flag_clear, (volatile Space atomic_flag * P), (P))
FOR_SPACES(FLAG_FUNCTIONS, )
