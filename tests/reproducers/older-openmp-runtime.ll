; openmp-opt sees no parallel region in an older run time, and would send the
; workers home.
; FLAGS: --link=%S/../ir/link/Inputs/openmp-runtime.ll -O3
; FLAGS: %S/../ir/link/Inputs/openmp-runtime.ll -O3 --internalize
; LAUNCH: threads=3 in0=i32:0,0,0 out0=i32:0,1,2

%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
%Kernel = type { %Configuration, ptr, ptr }

@k_kernel_environment = weak_odr protected constant %Kernel { %Configuration { i8 1, i8 0, i8 1, i32 1, i32 128, i32 -1, i32 -1, i32 0, i32 0 }, ptr null, ptr null }

define weak_odr protected ptx_kernel void @k(ptr %out) "kernel" {
entry:
  %role = call i32 @__kmpc_target_init(ptr @k_kernel_environment, ptr null)
  %runs = icmp eq i32 %role, -1
  br i1 %runs, label %program, label %done
program:
  call void @__kmpc_parallel_51(ptr @region, ptr %out)
  call void @__kmpc_target_deinit()
  br label %done
done:
  ret void
}

define internal void @region(ptr %out) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr i32, ptr %out, i32 %id
  store i32 %id, ptr %slot
  ret void
}

declare void @__kmpc_parallel_51(ptr, ptr)
declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
