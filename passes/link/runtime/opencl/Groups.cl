// Work-group and sub-group functions. A sub-group is a warp; the last one of a
// work-group may be short.
//
// A sub-group scans with shuffles. A work-group scans each sub-group, leaves
// the totals in local memory, and combines those between two barriers.

#include "Overloads.inc"

local ulong *__opencl_group_slot(uint Index);
#define SLOT(T, Index) (*(local T *)__opencl_group_slot(Index))

// All work-groups of a launch have the same size.
BUILTIN size_t get_enqueued_local_size(uint Dimension) {
  return get_local_size(Dimension);
}

BUILTIN uint get_enqueued_num_sub_groups(void) { return get_num_sub_groups(); }

HELPER uint lanes(void) { return ~0U >> (32 - get_sub_group_size()); }

/// A barrier orders memory for the work-group by itself.
HELPER void fenceBeyondGroup(cl_mem_fence_flags Flags, memory_scope Scope) {
  if ((Flags & ~CLK_LOCAL_MEM_FENCE) &&
      (Scope == memory_scope_device || Scope == memory_scope_all_svm_devices))
    fence(Scope);
}

BUILTIN void work_group_barrier(cl_mem_fence_flags Flags) { barrier(Flags); }

BUILTIN void work_group_barrier(cl_mem_fence_flags Flags, memory_scope Scope) {
  fenceBeyondGroup(Flags, Scope);
  barrier(Flags);
  fenceBeyondGroup(Flags, Scope);
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags Flags, memory_scope Scope) {
  bool Fences = Flags && Scope != memory_scope_sub_group;
  if (Fences)
    fence(Scope);
  __nvvm_bar_warp_sync(lanes());
  if (Fences)
    fence(Scope);
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags Flags) {
  sub_group_barrier(Flags, memory_scope_sub_group);
}

BUILTIN int sub_group_all(int Predicate) {
  return __nvvm_vote_all_sync(lanes(), Predicate != 0);
}

BUILTIN int sub_group_any(int Predicate) {
  return __nvvm_vote_any_sync(lanes(), Predicate != 0);
}

BUILTIN int work_group_all(int Predicate) {
  return __nvvm_bar0_and(Predicate != 0);
}

BUILTIN int work_group_any(int Predicate) {
  return __nvvm_bar0_or(Predicate != 0);
}

/// The value that `Lane` has. Each caller may name another lane.
HELPER uint fromLane(uint X, uint Lane) {
  return __nvvm_shfl_sync_idx_i32(lanes(), X, Lane, 31);
}

HELPER ushort fromLane(ushort X, uint Lane) { return fromLane((uint)X, Lane); }

HELPER ulong fromLane(ulong X, uint Lane) {
  return (ulong)fromLane((uint)(X >> 32), Lane) << 32 | fromLane((uint)X, Lane);
}

// A partial sum may overflow although the whole does not, so integers wrap.
HELPER int sum(int X, int Y) { return (uint)X + (uint)Y; }
HELPER long sum(long X, long Y) { return (ulong)X + (ulong)Y; }
HELPER uint sum(uint X, uint Y) { return X + Y; }
HELPER ulong sum(ulong X, ulong Y) { return X + Y; }
HELPER half sum(half X, half Y) { return X + Y; }
HELPER float sum(float X, float Y) { return X + Y; }
HELPER double sum(double X, double Y) { return X + Y; }

#define SCANS(T, Name, Combine, Identity)                                      \
  BUILTIN T sub_group_scan_inclusive_##Name(T X) {                             \
    uint Lane = get_sub_group_local_id();                                      \
    _Pragma("unroll") for (uint Step = 1; Step != 32; Step *= 2) {             \
      T Earlier = sub_group_shuffle(X, Lane >= Step ? Lane - Step : Lane);     \
      X = Lane >= Step ? Combine(Earlier, X) : X;                              \
    }                                                                          \
    return X;                                                                  \
  }                                                                            \
  BUILTIN T sub_group_scan_exclusive_##Name(T X) {                             \
    return fromPreviousLane(sub_group_scan_inclusive_##Name(X), (T)Identity);  \
  }                                                                            \
  BUILTIN T sub_group_reduce_##Name(T X) {                                     \
    return sub_group_broadcast(sub_group_scan_inclusive_##Name(X),             \
                               get_sub_group_size() - 1);                      \
  }                                                                            \
  /* Given each sub-group's scan, combines the first `Count` sub-groups. */    \
  HELPER T total_##Name(T Scanned, uint Count) {                               \
    if (get_sub_group_local_id() == get_sub_group_size() - 1)                  \
      SLOT(T, get_sub_group_id()) = Scanned;                                   \
    barrier(CLK_LOCAL_MEM_FENCE);                                              \
    T Total = SLOT(T, 0);                                                      \
    for (uint Index = 1; Index < Count; ++Index)                               \
      Total = Combine(Total, SLOT(T, Index));                                  \
    barrier(CLK_LOCAL_MEM_FENCE);                                              \
    return Total;                                                              \
  }                                                                            \
  BUILTIN T work_group_reduce_##Name(T X) {                                    \
    return total_##Name(sub_group_scan_inclusive_##Name(X),                    \
                        get_num_sub_groups());                                 \
  }                                                                            \
  BUILTIN T work_group_scan_inclusive_##Name(T X) {                            \
    T Own = sub_group_scan_inclusive_##Name(X);                                \
    T Earlier = total_##Name(Own, get_sub_group_id());                         \
    return get_sub_group_id() ? Combine(Earlier, Own) : Own;                   \
  }                                                                            \
  BUILTIN T work_group_scan_exclusive_##Name(T X) {                            \
    T Scanned = sub_group_scan_inclusive_##Name(X);                            \
    T Own = fromPreviousLane(Scanned, (T)Identity);                            \
    T Earlier = total_##Name(Scanned, get_sub_group_id());                     \
    return !get_sub_group_id()        ? Own                                    \
           : get_sub_group_local_id() ? Combine(Earlier, Own)                  \
                                      : Earlier;                               \
  }

#define GROUP_FUNCTIONS(T, Bits, Lowest, Highest)                              \
  BUILTIN T sub_group_shuffle(T X, uint Lane) {                                \
    return as_##T(fromLane(as_##Bits(X), Lane));                               \
  }                                                                            \
  BUILTIN T sub_group_broadcast(T X, uint Lane) {                              \
    return sub_group_shuffle(X, Lane);                                         \
  }                                                                            \
  BUILTIN T sub_group_shuffle_xor(T X, uint Mask) {                            \
    return sub_group_shuffle(X, get_sub_group_local_id() ^ Mask);              \
  }                                                                            \
  HELPER T fromPreviousLane(T X, T ForFirst) {                                 \
    uint Lane = get_sub_group_local_id();                                      \
    T Previous = sub_group_shuffle(X, Lane ? Lane - 1 : 0);                    \
    return Lane ? Previous : ForFirst;                                         \
  }                                                                            \
  BUILTIN T work_group_broadcast(T X, size_t I, size_t J, size_t K) {          \
    if (get_local_id(0) == I && get_local_id(1) == J && get_local_id(2) == K)  \
      SLOT(T, 0) = X;                                                          \
    barrier(CLK_LOCAL_MEM_FENCE);                                              \
    X = SLOT(T, 0);                                                            \
    barrier(CLK_LOCAL_MEM_FENCE);                                              \
    return X;                                                                  \
  }                                                                            \
  BUILTIN T work_group_broadcast(T X, size_t I, size_t J) {                    \
    return work_group_broadcast(X, I, J, 0);                                   \
  }                                                                            \
  BUILTIN T work_group_broadcast(T X, size_t I) {                              \
    return work_group_broadcast(X, I, 0, 0);                                   \
  }                                                                            \
  SCANS(T, add, sum, 0)                                                        \
  SCANS(T, min, __builtin_elementwise_min, Highest)                            \
  SCANS(T, max, __builtin_elementwise_max, Lowest)

GROUP_FUNCTIONS(int, uint, INT_MIN, INT_MAX)
GROUP_FUNCTIONS(uint, uint, 0, UINT_MAX)
GROUP_FUNCTIONS(long, ulong, LONG_MIN, LONG_MAX)
GROUP_FUNCTIONS(ulong, ulong, 0, ULONG_MAX)
GROUP_FUNCTIONS(half, ushort, -INFINITY, INFINITY)
GROUP_FUNCTIONS(float, uint, -INFINITY, INFINITY)
GROUP_FUNCTIONS(double, ulong, -INFINITY, INFINITY)
