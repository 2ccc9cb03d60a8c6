; The select is reached before one of its operands. Both name the first field, so
; the store to the second field changes nothing. The other select may name either.
; FLAGS: -passes=propagate-address-spaces -S
; CHECK: %known = load i32, ptr addrspace(1)
; CHECK: %unknown = load i32, ptr %second
target triple = "nvptx64-nvidia-cuda"

@word = addrspace(1) global i32 7
@tile = addrspace(3) global i32 undef

define internal i32 @read(ptr %pair, i1 %which) {
  %same = getelementptr i8, ptr %pair, i64 0
  %front = select i1 %which, ptr %same, ptr %pair
  %back = getelementptr i8, ptr %pair, i64 8
  %either = select i1 %which, ptr %back, ptr %pair
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %back
  %first = load ptr, ptr %front
  %known = load i32, ptr %first
  %second = load ptr, ptr %either
  %unknown = load i32, ptr %second
  %sum = add i32 %known, %unknown
  ret i32 %sum
}

define ptx_kernel void @k(ptr addrspace(1) %out, i1 %which) {
  %pair = alloca [2 x ptr]
  store ptr addrspacecast (ptr addrspace(1) @word to ptr), ptr %pair
  %sum = call i32 @read(ptr %pair, i1 %which)
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
