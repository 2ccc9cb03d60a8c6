// The built-ins that need what OpenCL C cannot declare: variables that the host
// writes, and local memory outside a kernel.

#define BUILTIN __attribute__((overloadable))
#define GLOBAL __attribute__((address_space(1)))
#define LOCAL __attribute__((address_space(3)))
#define CONSTANT __attribute__((address_space(4)))

typedef unsigned long Size;

// A launch on the GPU has neither of these, so the host writes them. They are
// weak, so that nothing takes the zeros for their final values.
__attribute__((weak)) CONSTANT Size __opencl_global_offset[3];
__attribute__((weak)) CONSTANT unsigned __opencl_work_dim;

#define REGISTER(Name, Dimension)                                              \
  (Size)(unsigned)(Dimension == 0   ? __nvvm_read_ptx_sreg_##Name##_x()        \
                   : Dimension == 1 ? __nvvm_read_ptx_sreg_##Name##_y()        \
                                    : __nvvm_read_ptx_sreg_##Name##_z())

static Size globalSize(unsigned Dimension) {
  return REGISTER(nctaid, Dimension) * REGISTER(ntid, Dimension);
}

static Size indexInGrid(unsigned Dimension) {
  return REGISTER(ctaid, Dimension) * REGISTER(ntid, Dimension) +
         REGISTER(tid, Dimension);
}

BUILTIN unsigned get_work_dim(void) {
  if (__opencl_work_dim)
    return __opencl_work_dim;
  return globalSize(2) > 1 ? 3 : globalSize(1) > 1 ? 2 : 1;
}

BUILTIN Size get_global_offset(unsigned Dimension) {
  return Dimension < 3 ? __opencl_global_offset[Dimension] : 0;
}

BUILTIN Size get_global_id(unsigned Dimension) {
  return Dimension < 3 ? indexInGrid(Dimension) + get_global_offset(Dimension)
                       : 0;
}

BUILTIN Size get_global_linear_id(void) {
  return (indexInGrid(2) * globalSize(1) + indexInGrid(1)) * globalSize(0) +
         indexInGrid(0);
}

/// One slot for each sub-group of the largest work-group.
static LOCAL Size __opencl_group_slots[32]
    __attribute__((loader_uninitialized));

LOCAL Size *__opencl_group_slot(unsigned Index) {
  return &__opencl_group_slots[Index];
}

// clang calls these for to_global and to_private. There is no to_local, because
// the GPU has no local address that is sure to differ from every variable's.
GLOBAL void *__to_global(void *Pointer) {
  return __nvvm_isspacep_global(Pointer) ? (GLOBAL void *)Pointer : 0;
}

void *__to_private(void *Pointer) {
  return __nvvm_isspacep_local(Pointer) ? Pointer : 0;
}
