; The printer visits what an initial value names in the order of a hash table
; of pointers.
; FLAGS: -O0
; CHECK: .u8 l;
; CHECK-NEXT: .u8 k;
; CHECK-NEXT: .u8 j;
; CHECK-NEXT: .u8 i;
; CHECK-NEXT: .u8 h;
; CHECK-NEXT: .u8 g;
; CHECK-NEXT: .u8 f;
; CHECK-NEXT: .u8 e;
; CHECK-NEXT: .u8 d;
; CHECK-NEXT: .u8 c;
; CHECK-NEXT: .u8 b;
; CHECK-NEXT: .u8 a;
; CHECK-NEXT: .u64 table[12]

target triple = "nvptx64-nvidia-cuda"

@table = global [12 x ptr] [ptr @a, ptr @b, ptr @c, ptr @d, ptr @e, ptr @f,
                            ptr @g, ptr @h, ptr @i, ptr @j, ptr @k, ptr @l]
@a = global i8 0
@b = global i8 0
@c = global i8 0
@d = global i8 0
@e = global i8 0
@f = global i8 0
@g = global i8 0
@h = global i8 0
@i = global i8 0
@j = global i8 0
@k = global i8 0
@l = global i8 0
