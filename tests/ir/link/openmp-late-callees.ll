; openmp-opt lets every thread run this kernel, which the environment's third
; byte shows. It guards the store with calls that the program did not make, so
; those functions must last until then, and no longer.
; FLAGS: --link=%S/Inputs/openmp-runtime.ll --link=%S/Inputs/openmp-parallel-60.ll -O3
; FLAGS: %S/Inputs/openmp-runtime.ll %S/Inputs/openmp-parallel-60.ll -O3 --internalize
; CHECK-NOT: .func
; CHECK: k_kernel_environment[{{[0-9]+}}] = {0, 0, 3,
; CHECK-NOT: .func
; LAUNCH: threads=3 in0=i32:5 out0=i32:6

%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
%Kernel = type { %Configuration, ptr, ptr }

@k_kernel_environment = weak_odr protected constant %Kernel { %Configuration { i8 1, i8 0, i8 1, i32 1, i32 128, i32 -1, i32 -1, i32 0, i32 0 }, ptr null, ptr null }

define weak_odr protected ptx_kernel void @k(ptr %out) "kernel" {
entry:
  %role = call i32 @__kmpc_target_init(ptr @k_kernel_environment, ptr null)
  %runs = icmp eq i32 %role, -1
  br i1 %runs, label %program, label %done
program:
  %old = load i32, ptr %out
  %new = add i32 %old, 1
  store i32 %new, ptr %out
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr @region, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %done
done:
  ret void
}

define internal void @region(ptr %id, ptr %bound) {
  ret void
}

declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
