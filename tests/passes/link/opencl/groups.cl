#include "check.inc"

#define BIG 0x100000001L

/// The sum of the numbers from `First` up to, but without, `End`.
static int sumOf(int First, int End) { return (First + End - 1) * (End - First) / 2; }

kernel void k(global int *Report) {
  int Id = get_local_linear_id();
  int Size = get_local_size(0) * get_local_size(1) * get_local_size(2);
  int First = Id / 32 * 32, End = min(First + 32, Size);
  CHECK(get_enqueued_local_size(1) == get_local_size(1));

  CHECK(sub_group_reduce_add(Id) == sumOf(First, End));
  CHECK(sub_group_reduce_max(Id * BIG) == (End - 1) * BIG);
  CHECK(sub_group_scan_inclusive_add((double)Id) == sumOf(First, Id + 1));
  CHECK(sub_group_scan_exclusive_add((uint)Id) == sumOf(First, Id));
  CHECK(sub_group_scan_exclusive_min(-Id) == (Id == First ? INT_MAX : 1 - Id));
  CHECK(sub_group_broadcast((half)Id, End - First - 1) == End - 1);
  CHECK(sub_group_any(Id == End - 1) && !sub_group_all(Id != First));
  CHECK(sub_group_all(Id + 1) && !sub_group_any(Id >= End));
  long Partner = sub_group_shuffle_xor(Id * BIG, (Id ^ 1) < End);
  CHECK(Partner == ((Id ^ 1) < End ? Id ^ 1 : Id) * BIG);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);

  CHECK(work_group_reduce_add(Id * BIG) == sumOf(0, Size) * BIG);
  CHECK(work_group_reduce_min((uint)(Id - 1)) == (Size > 1 ? 0 : UINT_MAX));
  CHECK(work_group_scan_inclusive_add((float)Id) == sumOf(0, Id + 1));
  CHECK(work_group_scan_exclusive_add(Id) == sumOf(0, Id));
  CHECK(work_group_scan_exclusive_max((float)Id) == (Id ? Id - 1 : -INFINITY));
  CHECK(work_group_broadcast(Id, get_local_size(0) - 1, get_local_size(1) - 1,
                             get_local_size(2) - 1) == Size - 1);
  CHECK(work_group_any(Id == Size - 1) && !work_group_all(Id));
  CHECK(work_group_all(Id + 1) && !work_group_any(Id == Size));
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  FINISH();
}
