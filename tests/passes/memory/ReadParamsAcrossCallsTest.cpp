// read-params-in-place on copies that are passed to other functions.

#include "tests/passes/memory/ReadParamsFixture.h"

using testing::HasSubstr;

namespace nvptxopt::test {
namespace {

std::string pick(const std::string &Head, const std::string &Before = "") {
  return "define " + Head + R"( %s, i64 %i) noinline {
      %n = getelementptr i8, ptr %s, i64 16
      )" +
         Before + R"(
      %k = and i64 %i, 31
      %e = getelementptr %P, ptr %s, i64 0, i32 4, i64 %k
      %x = load i32, ptr %e
      %y = load i32, ptr %n
      %v = add i32 %x, %y
      ret i32 %v
    })";
}

const std::string ByValue = "i32 @pick(ptr byval(%P) align 8";
const std::string ByReference = "internal i32 @pick(ptr";
std::string callOf(const std::string &Argument) {
  return "%v = call i32 @pick(ptr " + Argument + ", i64 %i)";
}

TEST_F(ReadParamsInPlace, ACalleeThatReadsByReference) {
  expectNoCopy(kernel(CopyP + callOf("%q")) + pick(ByReference));
}

/// Passes the copy to @pick, and adds what its count is afterwards.
const std::string PickThenCount = CopyP + R"(
  %picked = call i32 @pick(ptr %q, i64 %i)
  %after = load i32, ptr %count
  %v = add i32 %picked, %after)";

TEST_F(ReadParamsInPlace, ACalleeReturnsTheWordsThatItWrites) {
  for (const char *Write :
       {"store i32 1, ptr %n", "store i8 1, ptr %n", "store i64 %i, ptr %n"})
    expectNoCopy(kernel(PickThenCount) + pick(ByReference, Write));
}

TEST_F(ReadParamsInPlace, NeighbouringFieldsAreReturnedApart) {
  for (const char *Write : {"store i32 7, ptr %n\n%m = getelementptr i8, ptr "
                            "%n, i64 4\nstore i32 poison, ptr %m",
                            "store { i32, i32 } { i32 7, i32 poison }, ptr %n",
                            "store <2 x i32> <i32 7, i32 poison>, ptr %n"})
    expectNoCopy(kernel(PickThenCount) + pick(ByReference, Write) +
                 "; CHECK: define internal { i32, i32, i32 } @pick(");
}

TEST_F(ReadParamsInPlace, AWritingCalleeMayHaveAResultInMemory) {
  expectNoCopy(kernel(CopyP + R"(
    call void @next(ptr sret(i32) %o, ptr %q)
    %v = load i32, ptr %count)") +
               R"(
    define internal void @next(ptr sret(i32) %result, ptr %s) {
      %n = getelementptr i8, ptr %s, i64 16
      %old = load i32, ptr %n
      store i32 %old, ptr %result
      store i32 1, ptr %n
      ret void
    })");
}

TEST_F(ReadParamsInPlace, ACalleeMayLeaveTheWritingToAnother) {
  expectNoCopy(kernel(PickThenCount) +
               pick(ByReference, "call void @bump(ptr %n)") + R"(
    define void @bump(ptr %n) {
      %old = load i32, ptr %n
      %new = add i32 %old, 3
      store i32 %new, ptr %n
      ret void
    })");
}

TEST_F(ReadParamsInPlace, NotACalleeThatWritesVolatileOrAnywhere) {
  for (const char *Write :
       {"store volatile i32 1, ptr %n",
        "%at = getelementptr i8, ptr %n, i64 %i\nstore i8 1, ptr %at"})
    expectCopyStays(kernel(PickThenCount) + pick(ByReference, Write));
}

TEST_F(ReadParamsInPlace, ACalleeThatWritesOneFieldAndReadsAnother) {
  expectNoCopy(kernel(CopyP + R"(
    call void @move(ptr %count)
    %v = load i32, ptr %count)") +
               R"(
    define internal void @move(ptr %to) {
      %from = getelementptr i8, ptr %to, i64 8
      %x = load i32, ptr %from
      store i32 %x, ptr %to
      ret void
    })");
}

TEST_F(ReadParamsInPlace, NotACalleeThatWritesThroughAnotherArgument) {
  expectCopyStays(
      kernel(CopyP + "%v = call i32 @pick(ptr %count, ptr %q, i64 %i)") +
      pick("internal i32 @pick(ptr %alias, ptr", "store i32 -1, ptr %alias"));
}

TEST_F(ReadParamsInPlace, AnAccessorThatReturnsAReference) {
  auto Using = [](const std::string &Use) {
    return kernel(CopyP + "%e = call ptr @at(ptr %table, i64 %i)\n" + Use) + R"(
      define internal ptr @at(ptr %t, i64 %i) {
        %e = getelementptr i32, ptr %t, i64 %i
        ret ptr %e
      })";
  };
  expectNoCopy(Using("%v = load i32, ptr %e"));
  expectCopyStays(Using("store i32 -1, ptr %e\n%v = load i32, ptr %table"));
}

TEST_F(ReadParamsInPlace, NotACalleeThatComparesAddresses) {
  expectCopyStays(kernel(CopyP + R"(
    %same = call i1 @same(ptr %q, ptr %p)
    %v = zext i1 %same to i32)") +
                  R"(
    define internal i1 @same(ptr %a, ptr %b) {
      %c = icmp eq ptr %a, %b
      ret i1 %c
    })");
}

TEST_F(ReadParamsInPlace, AVisibleCalleeThatTakesAValueIsCloned) {
  expectNoCopy(kernel(CopyP + callOf("byval(%P) align 8 %q")) + pick(ByValue) +
               R"(
    ; CHECK: call i32 @pick.specialized(ptr %p,
    ; CHECK: define i32 @pick(ptr byval(%P))");
}

TEST_F(ReadParamsInPlace, ACallMayNameAnotherTypeOfTheSameSize) {
  expectNoCopy(kernel(CopyP + callOf("byval([19 x i64]) align 8 %q")) +
               pick("internal " + ByValue) + "; CHECK: call i32 @pick(ptr %p,");
}

TEST_F(ReadParamsInPlace, NotACalleeThatMayBeReplaced) {
  PassResult R = expectKept(kernel(callOf("byval(%P) align 8 %p")) +
                            pick("weak " + ByValue));
  EXPECT_THAT(R.Remarks,
              HasSubstr("argument 1 is still copied for '%v = call"));
}

TEST_F(ReadParamsInPlace, ACalleeThatEditsItsValue) {
  PassResult R =
      expectNoCopy(kernel(CopyP + callOf("byval(%P) align 8 %q")) +
                   pick("internal " + ByValue, "store i32 1, ptr %n"));
  EXPECT_THAT(R.After, HasSubstr("@pick(ptr %p,"));
}

TEST_F(ReadParamsInPlace, EditedFieldsBecomeArguments) {
  std::string Edit = CopyP + "store i32 %t, ptr %count\n";
  std::string Check = "; CHECK: call i32 @pick(ptr %p, i64 %i, i32 %t)";
  expectNoCopy(kernel(Edit + callOf("%q")) + pick(ByReference) + Check);
  expectNoCopy(kernel(Edit + callOf("byval(%P) align 8 %q")) +
               pick("internal " + ByValue) + Check);
}

TEST_F(ReadParamsInPlace, ACalleesOwnCopyOfAReference) {
  expectNoCopy(kernel(CopyP + "%v = call i32 @outer(ptr %p, i64 %i)") +
               pick(ByReference) + R"(
    define internal i32 @outer(ptr %p, i64 %i) {
      %own = alloca %P
      )" + copy("%own", "%p") +
               callOf("%own") + "\nret i32 %v\n}");
}

TEST_F(ReadParamsInPlace, WithoutCvtaParamNoAddressIsPassed) {
  Options.Target.Cpu = "sm_61";
  expectCopyStays(kernel(CopyP + callOf("%q")) + pick(ByReference));
  expectNoCopy(kernel(CopyP + ReadTable));
}

} // namespace
} // namespace nvptxopt::test
