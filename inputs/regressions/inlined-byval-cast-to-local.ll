; wrong value: a parameter pointer was cast to local memory (in 'kernel0', block 0, thread 0)
; the result first differs after cgscc(inline)
; FLAGS: -mcpu=sm_75 -mattr=+ptx75 -passes=generic-to-nvvm,function(infer-address-spaces),check-interfaces,cgscc(function-attrs),cgscc(function-attrs),function(early-cse),generic-to-nvvm,function(infer-address-spaces),inline-opencl-bodies,infer-convergence,drop-host-attributes,make-slots-generic,fold-shared-offsets,keep-byval-padding,make-slots-generic,classify-debug-addresses,keep-byval-padding<early>,cgscc(inline),make-slots-generic,make-slots-generic,relax-cuda-atomics,make-slots-generic,keep-byval-padding,mark-global-pointers,regroup-variadic-structs,keep-differences-wide -g --kernel-arg-info
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%S7 = type { double, ptr, [3 x ptr], [2 x i32] }

define i32 @f18(ptr byval(%S7) %p22) {
entry:
  %v26 = load ptr, ptr %p22, align 8
  %v27 = getelementptr [4 x i32], ptr %v26, i32 0
  ret i32 0
}

define ptx_kernel void @kernel0(ptr byval(%S7) %p12) {
entry:
  %v51 = call i32 @f18(ptr %p12)
  %v53 = add i32 0, %v51
  ret void
}
