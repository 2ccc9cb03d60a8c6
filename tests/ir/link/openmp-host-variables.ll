; The host writes the run time's variables, so they stay visible, used or not,
; and the kernel reads the device's number from memory.
; FLAGS: --link=%S/Inputs/openmp-runtime.ll
; FLAGS: --link=%S/Inputs/openmp-runtime.ll -O3 --internalize
; FLAGS: %S/Inputs/openmp-runtime.ll -O3 --internalize
; CHECK-DAG: .weak .const {{.*}} __omp_rtl_device_environment
; CHECK-DAG: .weak .global {{.*}} __omp_rtl_device_memory_pool
; CHECK-DAG: ld.const.b32
; LAUNCH: threads=2 out0=i32:3

%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
%Kernel = type { %Configuration, ptr, ptr }

@k_kernel_environment = weak_odr protected constant %Kernel { %Configuration { i8 1, i8 0, i8 1, i32 1, i32 128, i32 -1, i32 -1, i32 0, i32 0 }, ptr null, ptr null }

define weak_odr protected ptx_kernel void @k(ptr %out) "kernel" {
entry:
  %role = call i32 @__kmpc_target_init(ptr @k_kernel_environment, ptr null)
  %runs = icmp eq i32 %role, -1
  br i1 %runs, label %program, label %done
program:
  %number = call i32 @omp_get_device_num()
  store i32 %number, ptr %out
  call void @__kmpc_target_deinit()
  br label %done
done:
  ret void
}

declare i32 @omp_get_device_num()
declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
