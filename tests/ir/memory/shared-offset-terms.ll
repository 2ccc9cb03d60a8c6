; Terms are found through differences, products and shifts, in every index.
; FLAGS: -passes=fold-shared-offsets -S
; CHECK: [[SCALED:%[0-9]+]] = mul i32 %i, 3
; CHECK: [[REST:%[0-9]+]] = sub i32 %n, [[SCALED]]
; CHECK: [[ROW:%[0-9]+]] = sext i32 [[REST]] to i64
; CHECK: [[SHIFTED:%[0-9]+]] = shl i32 %i, 1
; CHECK: [[COLUMN:%[0-9]+]] = sext i32 [[SHIFTED]] to i64
; CHECK: %e = getelementptr [8 x i32], ptr addrspace(3) %tile, i64 [[ROW]], i64 [[COLUMN]]
; CHECK: getelementptr i8, ptr addrspace(3) %e, i64 -88

target triple = "nvptx64-nvidia-cuda"

define i32 @f(ptr addrspace(3) %tile, i32 %i, i32 %n) {
  %next = add i32 %i, 1
  %scaled = mul i32 %next, 3
  %row = sub i32 %n, %scaled
  %row.wide = sext i32 %row to i64
  %column = shl i32 %next, 1
  %column.wide = zext i32 %column to i64
  %e = getelementptr inbounds [8 x i32], ptr addrspace(3) %tile, i64 %row.wide, i64 %column.wide
  %v = load i32, ptr addrspace(3) %e
  ret i32 %v
}
