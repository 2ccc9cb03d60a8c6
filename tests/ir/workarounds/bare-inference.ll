; LLVM's inference is guarded in a pipeline of the user's too.
; FLAGS: -mcpu=sm_90 -passes=infer-address-spaces
; LAUNCH: arg1=0 out0=i32:1,0
; LAUNCH: arg1=1 out0=i32:0,7
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i32 %found) {
  %slot = alloca i32
  store i32 7, ptr %slot
  %number = ptrtoint ptr null to i64
  %nothing = inttoptr i64 %number to ptr
  %is.found = icmp ne i32 %found, 0
  %chosen = select i1 %is.found, ptr %slot, ptr %nothing
  %missing = icmp eq ptr %chosen, null
  %flag = zext i1 %missing to i32
  store i32 %flag, ptr %out
  %out1 = getelementptr i32, ptr %out, i64 1
  store i32 0, ptr %out1
  br i1 %is.found, label %read, label %done

read:
  %value = load i32, ptr %chosen
  store i32 %value, ptr %out1
  br label %done

done:
  ret void
}
