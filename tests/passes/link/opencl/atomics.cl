#include "check.inc"

#define BIG 0x100000000L

kernel void k(global int *Report) {
  global long *Wide = (global long *)(Report + 2);
  global atomic_int *Count = (global atomic_int *)(Report + 32);
  local ulong Bits;
  local atomic_double Total;
  local atomic_flag Flag;
  long Id = get_local_id(0), Size = get_local_size(0);
  if (!Id) {
    Bits = 0;
    atomic_init(&Total, 0.0);
    atomic_flag_clear(&Flag);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  atom_add(&Wide[0], BIG);
  atom_dec(&Wide[1]);
  atom_min(&Wide[2], -Id * BIG);
  atom_max((global ulong *)&Wide[3], (ulong)(Id - 1));
  atom_or(&Bits, 1UL << Id);
  atomic_fetch_add(Count, 2);
  atomic_fetch_sub_explicit(Count, 1, memory_order_acq_rel);
  if (!atomic_flag_test_and_set(&Flag))
    atom_inc(&Wide[4]);
  double Seen = -1;
  while (!atomic_compare_exchange_weak(&Total, &Seen, Seen + 0.5))
    ;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  if (!Id) {
    CHECK(Wide[0] == Size * BIG && Wide[1] == -Size);
    CHECK(Wide[2] == (1 - Size) * BIG && Wide[3] == -1 && Wide[4] == 1);
    CHECK(Bits == (1UL << Size) - 1);
    CHECK(atomic_load(Count) == Size && atomic_load(&Total) == Size / 2.0);
    CHECK(atom_xchg(&Bits, (ulong)BIG) == (1UL << Size) - 1);
    CHECK(atom_cmpxchg(&Bits, 0UL, 1UL) == BIG && Bits == BIG);
    CHECK(atom_cmpxchg(&Bits, (ulong)BIG, 7UL) == BIG && Bits == 7);
    CHECK(atom_xor(&Bits, 2UL) == 7 && atom_and(&Bits, 6UL) == 5 && Bits == 4);

    volatile atomic_long *Any = (global atomic_long *)Wide;
    atomic_store_explicit(Any, -BIG, memory_order_release, memory_scope_device);
    CHECK(atomic_fetch_max(Any, 3L) == -BIG && atomic_exchange(Any, 0L) == 3);
    CHECK(atomic_fetch_sub(&Total, 21.5) == 20 && atomic_load(&Total) == -1.5);
    CHECK(to_global((long *)Wide) == Wide && !to_global((ulong *)&Bits));
    CHECK(to_private(&Seen) == &Seen && !to_private((long *)Wide));
  }
  FINISH();
}
