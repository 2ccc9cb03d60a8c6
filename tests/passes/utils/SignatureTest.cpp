#include "passes/utils/Signature.h"
#include "tests/support/PassFixture.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace nvptxopt::test {
namespace {

/// Makes @f and its calls take and return i64 for i16, and drop each i8.
void expectChange(const std::string &IR) {
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseAssemblyString(IR, Problem, Context);
  ASSERT_TRUE(M) << Problem.getMessage().str();

  Signature New(*M->getFunction("f")->getFunctionType());
  New.Result = Type::getInt64Ty(Context);
  for (Type *&Param : New.Params)
    if (Param->isIntegerTy())
      Param = Param->isIntegerTy(16) ? New.Result : nullptr;
  auto Resize = [](IRBuilderBase &Builder, Value *V, Type *To) {
    return Builder.CreateZExtOrTrunc(V, To);
  };
  for (CallBase *Call :
       directCallsTo(changeSignature(*M->getFunction("f"), New, Resize)))
    changeCall(*Call, New, Resize);

  std::string Text;
  raw_string_ostream Out(Text);
  EXPECT_FALSE(verifyModule(*M, &Out)) << Text;
  Out << *M;
  EXPECT_TRUE(matchesChecks(Text, IR));
}

TEST(Signature, KeepsEverythingThatStillFits) {
  expectChange(R"(
; CHECK: @address = global ptr @f
; CHECK: define weak_odr protected fastcc i64 @f(ptr noalias %p, i64 noundef %x)
; CHECK-SAME: #0 section "hot" comdat align 16 !dbg !{{[0-9]+}} !note
; CHECK-NEXT: [[X:%.*]] = trunc i64 %x to i16
; CHECK-NEXT: #dbg_value(i16 [[X]],
; CHECK-NEXT: store i8 0, ptr %p
; CHECK: define void @after
; CHECK: #0 = { noinline }
; CHECK: !{ptr @f, !"unknown", i32 1}
$f = comdat any
@address = global ptr @f
define weak_odr protected fastcc i16 @f(i8 %gone, ptr noalias %p,
    i16 noundef range(i16 0, 9) %x) noinline allocsize(2) section "hot" comdat
    align 16 !dbg !3 !note !{} {
    #dbg_value(i16 %x, !4, !DIExpression(), !DILocation(line: 1, scope: !3))
  store i8 %gone, ptr %p
  ret i16 %x
}
define void @after() { ret void }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!nvvm.annotations = !{!5}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "x", arg: 3, scope: !3)
!5 = !{ptr @f, !"unknown", i32 1})");
}

TEST(Signature, ChangesVariadicCallsTailCallsAndInvokes) {
  expectChange(R"(
; CHECK: define i16 @forward
; CHECK: = tail call i64 (i64, ...) @f(i64 {{%.*}}){{$}}
; CHECK: invoke i64 (i64, ...) @f(i64 2, i32 noundef 3)
; CHECK: %r = trunc i64
declare i16 @f(i8, i16, ...)
declare i32 @personality(...)
define i16 @forward(i8 %a, i16 %b, ...) {
  %r = musttail call i16 (i8, i16, ...) @f(i8 %a, i16 %b, ...)
  ret i16 %r
}
define i16 @catches(i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %try, label %end
try:
  %r = invoke i16 (i8, i16, ...) @f(i8 1, i16 2, i32 noundef 3)
      to label %end unwind label %catch
catch:
  landingpad i8 cleanup
  ret i16 0
end:
  %either = phi i16 [0, %entry], [%r, %try]
  ret i16 %either
})");
}

} // namespace
} // namespace nvptxopt::test
