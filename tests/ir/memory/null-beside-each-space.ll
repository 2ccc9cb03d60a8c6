; Null belongs to no address space: the accesses become specific, and the tests
; for null keep their meaning, although @tile has shared address zero.
; FLAGS: -mcpu=sm_90
; LAUNCH: arg1=0 out0=i32:-1,-1,-1
; LAUNCH: arg1=1 out0=i32:3,4,5
; CHECK-DAG: ld.shared
; CHECK-DAG: ld.local

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global i32 undef
@fixed = addrspace(4) externally_initialized constant i32 4

define internal ptr @find(ptr %p, i32 %found) noinline {
  %missing = icmp eq i32 %found, 0
  %r = select i1 %missing, ptr null, ptr %p
  ret ptr %r
}

define internal i32 @read(ptr %p) noinline {
entry:
  %missing = icmp eq ptr %p, null
  br i1 %missing, label %none, label %some
none:
  ret i32 -1
some:
  %v = load i32, ptr %p
  ret i32 %v
}

define ptx_kernel void @k(ptr %out, i32 %found) {
  %slot = alloca i32
  store i32 3, ptr addrspace(3) @tile
  store i32 5, ptr %slot
  %p0 = call ptr @find(ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %found)
  %v0 = call i32 @read(ptr %p0)
  %o0 = getelementptr i32, ptr %out, i32 0
  store i32 %v0, ptr %o0
  %p1 = call ptr @find(ptr addrspacecast (ptr addrspace(4) @fixed to ptr), i32 %found)
  %v1 = call i32 @read(ptr %p1)
  %o1 = getelementptr i32, ptr %out, i32 1
  store i32 %v1, ptr %o1
  %p2 = call ptr @find(ptr %slot, i32 %found)
  %v2 = call i32 @read(ptr %p2)
  %o2 = getelementptr i32, ptr %out, i32 2
  store i32 %v2, ptr %o2
  ret void
}
