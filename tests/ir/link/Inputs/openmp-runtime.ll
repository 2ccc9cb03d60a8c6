; A small stand-in for OpenMP's device run time. Thread 0 runs the program, and
; the other threads wait for the parallel regions that it hands them.

%Environment = type { i32, i32, i32 }

@__omp_rtl_device_environment = weak protected addrspace(4) global %Environment { i32 0, i32 4, i32 3 }
@__omp_rtl_device_memory_pool = weak protected global [2 x i64] zeroinitializer
@work = internal addrspace(3) global ptr undef
@arguments = internal addrspace(3) global ptr undef

define i32 @omp_get_device_num() {
  %field = getelementptr %Environment, ptr addrspace(4) @__omp_rtl_device_environment, i32 0, i32 2
  %number = load i32, ptr addrspace(4) %field
  ret i32 %number
}

define i32 @__kmpc_get_hardware_thread_id_in_block() {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ret i32 %id
}

define i32 @__kmpc_get_hardware_num_threads_in_block() {
  %count = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  ret i32 %count
}

define void @__kmpc_barrier_simple_spmd(ptr %place, i32 %id) convergent {
  call void @llvm.nvvm.barrier.cta.sync.all(i32 0)
  ret void
}

; The first byte of the kernel's environment says whether the workers wait here,
; and the third has bit 1 set if every thread runs the program.
define i32 @__kmpc_target_init(ptr %kernel, ptr %launch) convergent {
entry:
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %field = getelementptr i8, ptr %kernel, i64 2
  %mode = load i8, ptr %field
  %all.run = icmp uge i8 %mode, 2
  %is.first = icmp eq i32 %id, 0
  %runs = or i1 %all.run, %is.first
  br i1 %runs, label %program, label %worker
program:
  ret i32 -1
worker:
  %flag = load i8, ptr %kernel
  %waits = icmp ne i8 %flag, 0
  br i1 %waits, label %wait, label %done
wait:
  call void @llvm.nvvm.barrier.cta.sync.all(i32 0)
  %region = load ptr, ptr addrspace(3) @work
  %ends = icmp eq ptr %region, null
  br i1 %ends, label %done, label %run
run:
  %data = load ptr, ptr addrspace(3) @arguments
  call void %region(ptr %data)
  call void @llvm.nvvm.barrier.cta.sync.all(i32 0)
  br label %wait
done:
  ret i32 %id
}

define void @__kmpc_target_deinit() convergent {
  store ptr null, ptr addrspace(3) @work
  call void @llvm.nvvm.barrier.cta.sync.all(i32 0)
  ret void
}

; This is the name up to LLVM 21.
define void @__kmpc_parallel_51(ptr %region, ptr %data) convergent {
  store ptr %region, ptr addrspace(3) @work
  store ptr %data, ptr addrspace(3) @arguments
  call void @llvm.nvvm.barrier.cta.sync.all(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.all(i32 0)
  ret void
}
