; On a GPU, ptxas 13.0 gave f49 a frame address from a register that it never set.
; FLAGS: -mcpu=sm_90 -g -split-cost=1
target triple = "nvptx64-nvidia-cuda"

%S8 = type { ptr, [8 x i24], [5 x i64] }
%S12 = type { i24, i32, [2 x i16], %S8 }

@edges_bfloat = addrspace(1) externally_initialized global [16 x i16] [i16 32639, i16 17152, i16 -128, i16 -43, i16 32725, i16 -12544, i16 128, i16 -32736, i16 20224, i16 16128, i16 32672, i16 -16512, i16 -129, i16 32, i16 16416, i16 -32640], align 16
@edges_float = addrspace(1) externally_initialized global [16 x i32] [i32 1075838976, i32 1, i32 -1082130432, i32 -1097229926, i32 -2145386496, i32 1050253722, i32 -6291456, i32 2097152, i32 -1015041229, i32 1258291200, i32 -2139095040, i32 -8388609, i32 2143289365, i32 -1071644672, i32 1132442419, i32 -889192448], align 16
@row = addrspace(1) global [32 x i32] zeroinitializer, align 16
@table86 = addrspace(4) externally_initialized global %S12 { i24 19125, i32 2050, [2 x i16] [i16 26462, i16 27409], %S8 { ptr addrspacecast (ptr addrspace(1) @row to ptr), [8 x i24] [i24 7115, i24 20617, i24 13266, i24 10057, i24 10105, i24 28254, i24 28138, i24 25338], [5 x i64] [i64 21161, i64 16817, i64 23897, i64 2316, i64 19271] } }, align 8
@tile0 = internal addrspace(3) global [32 x i32] undef, align 16
@tile1 = internal addrspace(3) global [32 x i32] undef, align 16

define i32 @f49(i32 %x, i32 %levels, ptr byval(%S8) align 8 %p50, %S8 %p52) convergent noinline optnone {
entry:
  %local53 = alloca %S8, align 8
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %first = mul i32 %block, 4
  %gid = add i32 %first, %tid
  store %S8 %p52, ptr %local53, align 8
  %v55 = getelementptr inbounds i8, ptr %local53, i64 8
  %v56 = getelementptr inbounds i8, ptr %v55, i64 32
  br label %walk57
walk57:
  %v61 = phi ptr [%v55, %entry], [%v59, %latch58]
  %v62 = phi i32 [%x, %entry], [%v60, %latch58]
  %v59 = getelementptr inbounds i24, ptr %v61, i64 1
  %v63 = mul i32 %gid, 5
  %v64 = add i32 %v63, 13
  %v65 = and i32 %v64, 15
  %v66 = getelementptr inbounds float, ptr addrspace(1) @edges_float, i32 %v65
  %v67 = load volatile float, ptr addrspace(1) %v66, align 4
  %v68 = mul i32 %gid, 1
  %v69 = add i32 %v68, 0
  %v70 = and i32 %v69, 15
  %v71 = getelementptr inbounds float, ptr addrspace(1) @edges_float, i32 %v70
  %v72 = load float, ptr addrspace(1) %v71, align 4
  %v73 = mul i32 %gid, 7
  %v74 = add i32 %v73, 11
  %v75 = and i32 %v74, 15
  %v76 = getelementptr inbounds float, ptr addrspace(1) @edges_float, i32 %v75
  %v77 = load float, ptr addrspace(1) %v76, align 4
  %v78 = call float @llvm.fma.f32(float %v67, float %v72, float %v77)
  %v79 = fneg float %v78
  %v80 = bitcast float %v79 to i32
  %v81 = and i32 %v80, 2147483647
  %v82 = icmp ugt i32 %v81, 2139095040
  %v83 = select i1 %v82, i32 2143289344, i32 %v80
  %v84 = mul i32 %v62, 33
  %v85 = add i32 %v84, %v83
  %v87 = getelementptr inbounds i8, ptr addrspacecast (ptr addrspace(4) @table86 to ptr), i64 16
  %v88 = getelementptr inbounds i8, ptr %v87, i64 8
  %v89 = getelementptr inbounds [8 x i24], ptr %v88, i32 0, i32 7
  %v90 = load i24, ptr %v89, align 4
  %v91 = zext i24 %v90 to i32
  %v92 = mul i32 %v85, 33
  %v93 = add i32 %v92, %v91
  %v94 = load i24, ptr %v61, align 4
  %v95 = zext i24 %v94 to i32
  %v96 = mul i32 %v93, 33
  %v97 = add i32 %v96, %v95
  %v98 = getelementptr inbounds i8, ptr addrspacecast (ptr addrspace(4) @table86 to ptr), i64 4
  %v99 = load i32, ptr %v98, align 4
  %v100 = mul i32 %v97, 33
  %v101 = add i32 %v100, %v99
  br label %latch58
latch58:
  %v60 = xor i32 %v101, 1
  %v103 = icmp ne ptr %v56, %v59
  br i1 %v103, label %walk57, label %exit102
exit102:
  %v104 = mul i32 %gid, 7
  %v105 = add i32 %v104, 15
  %v106 = and i32 %v105, 15
  %v107 = getelementptr inbounds float, ptr addrspace(1) @edges_float, i32 %v106
  %v108 = load float, ptr addrspace(1) %v107, align 4
  %v109 = fneg float %v108
  %v110 = fpext float %v109 to double
  %v111 = call i64 @llvm.fptoui.sat.i64.f64(double %v110)
  %v112 = trunc i64 %v111 to i32
  %v113 = mul i32 %v60, 33
  %v114 = add i32 %v113, %v112
  %v115 = lshr i64 %v111, 32
  %v116 = trunc i64 %v115 to i32
  %v117 = mul i32 %v114, 33
  %v118 = add i32 %v117, %v116
  ret i32 %v118
}

define ptx_kernel void @kernel0(ptr %out, i32 "oracle.random" %n, ptr byval(%S8) align 8 "oracle.random" %p12) convergent {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %first = mul i32 %block, 4
  %gid = add i32 %first, %tid
  %v10 = getelementptr inbounds [4 x i32], ptr addrspacecast (ptr addrspace(3) @tile0 to ptr), i32 %gid
  store <4 x i32> splat (i32 5), ptr %v10, align 16
  %v11 = getelementptr inbounds [4 x i32], ptr addrspacecast (ptr addrspace(3) @tile1 to ptr), i32 %gid
  store <4 x i32> splat (i32 6), ptr %v11, align 16
  %v14 = load %S8, ptr %p12, align 8
  %v15 = insertvalue %S8 %v14, ptr addrspacecast (ptr addrspace(3) @tile0 to ptr), 0
  %v16 = extractvalue %S8 %v15, 0
  %v17 = getelementptr inbounds [4 x i32], ptr %v16, i32 %gid
  %v18 = getelementptr inbounds [4 x i32], ptr %v17, i32 0, i32 0
  %v19 = load i32, ptr %v18, align 16
  %v20 = mul i32 %gid, 33
  %v21 = add i32 %v20, %v19
  store i32 %v21, ptr %v18, align 16
  %v22 = getelementptr inbounds %S8, ptr %p12, i32 0, i32 0
  store ptr addrspacecast (ptr addrspace(3) @tile1 to ptr), ptr %v22, align 8
  %v23 = icmp eq ptr %p12, %p12
  %v24 = zext i1 %v23 to i32
  %v25 = mul i32 %v21, 33
  %v26 = add i32 %v25, %v24
  %v27 = mul i32 %gid, 1
  %v28 = add i32 %v27, %gid
  %v29 = and i32 %v28, 12
  %v30 = getelementptr inbounds bfloat, ptr addrspace(1) @edges_bfloat, i32 %v29
  %v31 = load volatile <4 x bfloat>, ptr addrspace(1) %v30, align 8
  %v32 = mul i32 %gid, 3
  %v33 = add i32 %v32, %n
  %v34 = and i32 %v33, 12
  %v35 = getelementptr inbounds bfloat, ptr addrspace(1) @edges_bfloat, i32 %v34
  %v36 = load volatile <4 x bfloat>, ptr addrspace(1) %v35, align 8
  %v37 = fadd <4 x bfloat> %v31, %v36
  %v38 = fmul <4 x bfloat> %v37, splat (bfloat bitcast (i16 16256 to bfloat))
  %v39 = mul i32 %gid, 3
  %v40 = add i32 %v39, 3
  %v41 = and i32 %v40, 12
  %v42 = getelementptr inbounds bfloat, ptr addrspace(1) @edges_bfloat, i32 %v41
  %v43 = load <4 x bfloat>, ptr addrspace(1) %v42, align 8
  %v44 = fcmp olt <4 x bfloat> %v38, %v43
  %v45 = zext <4 x i1> %v44 to <4 x i8>
  %v46 = bitcast <4 x i8> %v45 to i32
  %v47 = mul i32 %v26, 33
  %v48 = add i32 %v47, %v46
  %v119 = load %S8, ptr %p12, align 8
  %v120 = and i32 %block, 127
  %v121 = getelementptr i8, ptr @f49, i32 %v120
  %v122 = sub i32 0, %v120
  %v123 = getelementptr i8, ptr %v121, i32 %v122
  %v124 = call i32 %v123(i32 %block, i32 1, ptr byval(%S8) align 8 %p12, %S8 %v119)
  %v125 = mul i32 %v48, 33
  %v126 = add i32 %v125, %v124
  %v127 = getelementptr inbounds i8, ptr %p12, i64 8
  %v128 = and i32 %gid, 7
  %v129 = zext i32 %v128 to i64
  %v130 = getelementptr inbounds i24, ptr %v127, i64 %v129
  %v131 = load i24, ptr %v130, align 4
  %v132 = zext i24 %v131 to i32
  %v133 = mul i32 %v126, 33
  %v134 = add i32 %v133, %v132
  %v135 = getelementptr inbounds [4 x i32], ptr %out, i32 %gid
  %v136 = getelementptr inbounds [4 x i32], ptr %v135, i32 0, i32 0
  store i32 %v134, ptr %v136, align 16
  ret void
}

