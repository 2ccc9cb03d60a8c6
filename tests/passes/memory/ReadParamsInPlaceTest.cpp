#include "tests/passes/memory/ReadParamsFixture.h"
#include "tests/support/Tool.h"

using testing::HasSubstr;
using testing::Not;

namespace nvptxopt::test {
namespace {

TEST_F(ReadParamsInPlace, AChainOfCopies) {
  expectNoCopy(kernel("%a = alloca %P\n%b = alloca %P\n" + copy("%a", "%p") +
                      copy("%b", "%a") + copy("%q", "%b") + ReadTable));
}

TEST_F(ReadParamsInPlace, AChainThroughAnEditedCopy) {
  expectNoCopy(kernel("%a = alloca %P\n" + copy("%a", "%p") + R"(
    %f = getelementptr i8, ptr %a, i64 28
    store i32 %t, ptr %f
    )" + copy("%q", "%a") +
                      ReadTable));
}

TEST_F(ReadParamsInPlace, AWrittenFieldOfTheParameterItself) {
  expectNoCopy(kernel(R"(
    %f = getelementptr i8, ptr %p, i64 16
    store i32 %t, ptr %f
    %e = getelementptr %P, ptr %p, i64 0, i32 4, i64 %i
    %x = load i32, ptr %e
    %y = load i32, ptr %f
    %v = add i32 %x, %y
    store i32 0, ptr %count
    )" + CopyP));
}

TEST_F(ReadParamsInPlace, AnIndexThatMayReachAnEditedField) {
  expectNoCopy(kernel(CopyP + R"(
    ; CHECK: select
    store i32 %t, ptr %count
    %e = getelementptr i32, ptr %count, i64 %any
    %v = load i32, ptr %e)"));
}

TEST_F(ReadParamsInPlace, APartInsideAClosure) {
  expectNoCopy(kernel(R"(
    %from = getelementptr i8, ptr %p, i64 24
    store i32 %t, ptr %q
    %inner = getelementptr i8, ptr %q, i64 4
    )" + copy("%inner", "%from", 128) +
                      R"(
    %e = getelementptr i32, ptr %q, i64 %i
    %v = load i32, ptr %e)"));
}

TEST_F(ReadParamsInPlace, ACopyMadeByALoop) {
  expectNoCopy(kernel(R"(
      br label %loop
    loop:
      %j = phi i64 [ 0, %entry ], [ %next, %loop ]
      %from = getelementptr inbounds %P, ptr %p, i64 0, i32 4, i64 %j
      %to = getelementptr inbounds i32, ptr %table, i64 %j
      %x = load i32, ptr %from
      store i32 %x, ptr %to
      %next = add nuw i64 %j, 1
      %more = icmp ult i64 %next, 32
      br i1 %more, label %loop, label %done
    done:)" + ReadTable));
}

TEST_F(ReadParamsInPlace, APointerThatWalksTheCopy) {
  expectNoCopy(kernel(CopyP + R"(
      %end = getelementptr inbounds i32, ptr %table, i64 32
      br label %loop
    loop:
      %at = phi ptr [ %table, %entry ], [ %next, %loop ]
      %sum = phi i32 [ 0, %entry ], [ %v, %loop ]
      %x = load i32, ptr %at
      %v = add i32 %sum, %x
      %next = getelementptr inbounds i32, ptr %at, i64 1
      %more = icmp ult ptr %next, %end
      br i1 %more, label %loop, label %done
    done:)"));
}

/// Copies row `%j` of the table in a loop, if `Condition` holds.
std::string rowsInALoop(const std::string &Condition) {
  return kernel(R"(
      %k = and i64 %i, 3
      br label %loop
    loop:
      %j = phi i64 [ 0, %entry ], [ %next, %read ]
      %sum = phi i32 [ 0, %entry ], [ %v, %read ]
      %rows = getelementptr i8, ptr %p, i64 24
      %row = getelementptr [4 x i32], ptr %rows, i64 %j
      %first = icmp eq i64 %j, 0
      br )" + Condition +
                R"(
    fetch:
      )" + copy("%q", "%row", 16) +
                R"(
      br label %read
    read:
      %e = getelementptr i32, ptr %q, i64 %k
      %x = load i32, ptr %e
      %v = add i32 %sum, %x
      %next = add i64 %j, 1
      %more = icmp ult i64 %next, 8
      br i1 %more, label %loop, label %done
    done:)");
}

TEST_F(ReadParamsInPlace, ARowChosenAtRunTime) {
  expectNoCopy(rowsInALoop("label %fetch"));
}

TEST_F(ReadParamsInPlace, NotARowFromAnEarlierIteration) {
  expectCopyStays(rowsInALoop("i1 %first, label %fetch, label %read"));
}

TEST_F(ReadParamsInPlace, ASlotThatIsUsedForTwoParameters) {
  expectNoCopy(kernel(CopyP + R"(
    %e = getelementptr i32, ptr %table, i64 %i
    %x = load i32, ptr %e
    )" + copy("%q", "%r") +
                      "%y = load i32, ptr %e\n%v = sub i32 %x, %y"));
}

TEST_F(ReadParamsInPlace, ACopyOfOneParameterOrAnother) {
  expectNoCopy(kernel(CopyP + R"(
      %c = trunc i32 %t to i1
      br i1 %c, label %other, label %join
    other:
      )" + copy("%q", "%r") +
                      "br label %join\njoin:" + ReadTable));
}

TEST_F(ReadParamsInPlace, AnIndexThatMayReachAnEditedArray) {
  PassResult R = expectCopyStays(kernel(CopyP + R"(
    %k = and i64 %i, 1
    %w = getelementptr i32, ptr %count, i64 %k
    store i32 %t, ptr %w
    %e = getelementptr i32, ptr %count, i64 %any
    %v = load i32, ptr %e)"));
  EXPECT_THAT(R.After, HasSubstr("alloca [8 x i8]"));
  EXPECT_THAT(R.After, Not(HasSubstr("alloca %P")));
}

TEST_F(ReadParamsInPlace, AVolatileFieldOfAnOddWidthIsSplitOffOnce) {
  expectCopyStays(kernel(CopyP + R"(
    store volatile i24 1, ptr %count, align 4
    %x = load i24, ptr %count, align 4
    %v = zext i24 %x to i32)"));
}

TEST_F(ReadParamsInPlace, AChoiceBetweenACopyAndOtherMemory) {
  expectNoCopy(kernel(CopyP + R"(
    %c = icmp eq i64 %any, 0
    %far = getelementptr i32, ptr %o, i64 64
    %base = select i1 %c, ptr %table, ptr %far
    %e = getelementptr i32, ptr %base, i64 %i
    %v = load i32, ptr %e)"));
}

TEST_F(ReadParamsInPlace, ACopyDoesNotSeeALaterWriteToTheParameter) {
  PassResult R = expectSameValues(kernel(CopyP + R"(
    ; CHECK: define
    %w = getelementptr %P, ptr %p, i64 0, i32 4, i64 %i
    store i32 -1, ptr %w)" + ReadTable));
  EXPECT_TRUE(sameBehaviourAfterBackEnd(R.Before, R.After));
}

TEST_F(ReadParamsInPlace, OnlyTheArrayThatIsWrittenIsCopied) {
  PassResult R = expectCopyStays(kernel(CopyP + R"(
    %k = and i64 %any, 1
    %w = getelementptr i32, ptr %count, i64 %k
    store i32 %t, ptr %w
    %e = getelementptr i32, ptr %table, i64 %i
    %x = load i32, ptr %e
    %y = load i32, ptr %count
    %v = add i32 %x, %y)"));
  EXPECT_THAT(R.After, HasSubstr("alloca [8 x i8]"));
  EXPECT_THAT(R.After, Not(HasSubstr("alloca %P")));
  EXPECT_THAT(R.Remarks, HasSubstr("8 bytes stays because of 'store i32 %t"));
}

TEST_F(ReadParamsInPlace, ACopiedOddByteCostsNoAlignment) {
  expectNoCopy(kernel(R"(
    %from = getelementptr i8, ptr %p, i64 25
    %byte = load i8, ptr %from
    %to = getelementptr i8, ptr %q, i64 25
    store i8 %byte, ptr %to
    ; CHECK: %v = load i32, ptr {{.*}}, align 4
    )" + CopyP + ReadTable));
}

TEST_F(ReadParamsInPlace, NotAfterTheAddressHasEscaped) {
  expectCopyStays(kernel(R"(
    %holder = alloca ptr
    store volatile ptr %table, ptr %holder
    )" + CopyP + R"(
    %alias = load volatile ptr, ptr %holder
    store i32 -1, ptr %alias)" +
                         ReadTable));
}

TEST_F(ReadParamsInPlace, NotACopyOfMemoryThatCanChange) {
  expectKept(kernel(copy("%q", "%o") + ReadTable));
}

TEST_F(ReadParamsInPlace, NotAVolatileRead) {
  expectCopyStays(kernel(CopyP + "%v = load volatile i32, ptr %table"));
}

const std::string Spill = R"(
  %slot = alloca [32 x i64]
  store [32 x i64] %dims, ptr %slot
  %e = getelementptr i64, ptr %slot, i64 %i
  %v = load i64, ptr %e
  )";

TEST_F(ReadParamsInPlace, AFirstClassAggregateKeepsItsLaunchLayout) {
  std::string IR = "define ptx_kernel void @k(i8 %pad, [32 x i64] %dims, ptr "
                   "%o, i64 %i) {" +
                   Spill + "store i64 %v, ptr %o\nret void\n}";
  expectNoCopy(IR);
  for (const char *Flag : {"-passes=", "-O3"})
    EXPECT_THAT(ptxFor(IR, {Flag}),
                HasSubstr(".param .align 8 .b8 k_param_1[256]"));
}

TEST_F(ReadParamsInPlace, AFirstClassAggregateKeepsALowAlignment) {
  expectRewrite(R"(
    ; CHECK: %v = load i64, ptr {{.*}}, align 4
    define ptx_kernel void @k(i32 %pad, [32 x i64] alignstack(4) %dims, ptr %o, i64 %i) {)" +
                Spill + "store i64 %v, ptr %o\nret void\n}");
}

TEST_F(ReadParamsInPlace, AShortPointerStillWrapsAround) {
  auto StepTwice = [](const std::string &Half) {
    std::string Step = ", i32 " + Half + "\n";
    return kernel(CopyP + R"(
      %local = addrspacecast ptr %q to ptr addrspace(5)
      %a = getelementptr i8, ptr addrspace(5) %local)" +
                  Step + "%b = getelementptr i8, ptr addrspace(5) %a" + Step +
                  R"(
      ; CHECK-NOT: {{add i64|4294967296}}
      ; CHECK: %v = load i32, ptr %
      %v = load i32, ptr addrspace(5) %b)");
  };
  expectRewrite(ShortPointers + withTypes(StepTwice("%t")));
  expectRewrite(ShortPointers + withTypes(StepTwice("-2147483648")));
}

TEST_F(ReadParamsInPlace, AFirstClassAggregateAcrossACall) {
  expectNoCopy(R"(
    define ptx_kernel void @k([32 x i64] %dims, ptr %o, i64 %i) {
      %v = call i64 @at([32 x i64] %dims, i64 %i)
      store i64 %v, ptr %o
      ret void
    }
    define internal i64 @at([32 x i64] %dims, i64 %i) {)" +
               Spill + "ret i64 %v\n}");
}

TEST_F(ReadParamsInPlace, SmallValuesStayInRegisters) {
  expectKept(R"(
    define ptx_kernel void @k(ptr byval([2 x i32]) align 4 %p, { i32, i32 } %a, ptr %o) {
      %v = call i32 @first(ptr byval([2 x i32]) align 4 %p, { i32, i32 } %a)
      store i32 %v, ptr %o
      ret void
    }
    define internal i32 @first(ptr byval([2 x i32]) align 4 %p, { i32, i32 } %a) {
      %v = load i32, ptr %p
      ret i32 %v
    })");
}

} // namespace
} // namespace nvptxopt::test
