#ifndef NVPTX_OPT_TESTS_PASSES_MEMORY_READPARAMSFIXTURE_H
#define NVPTX_OPT_TESTS_PASSES_MEMORY_READPARAMSFIXTURE_H

#include "tests/passes/memory/MemoryFixture.h"

namespace nvptxopt::test {

struct ReadParamsInPlace : MemoryFixture {
  ReadParamsInPlace() : MemoryFixture("read-params-in-place") {}

  PassResult expectNoCopy(const std::string &IR) {
    PassResult Result = run(withTypes(IR));
    EXPECT_THAT(Result.Messages, testing::Not(testing::HasSubstr("error: ")));
    EXPECT_THAT(Result.After, testing::Not(testing::HasSubstr("alloca")));
    EXPECT_NE(Result.Before, Result.After);
    if (IR.find("; CHECK") != std::string::npos)
      EXPECT_TRUE(matchesChecks(Result.After, IR));
    EXPECT_TRUE(sameBehaviour(Result.Before, Result.After));
    return Result;
  }
  /// Other things may change, but the values must not.
  PassResult expectCopyStays(const std::string &IR) {
    PassResult Result = run(withTypes(IR));
    EXPECT_THAT(Result.After, testing::HasSubstr("alloca"));
    EXPECT_TRUE(sameBehaviour(Result.Before, Result.After));
    return Result;
  }
};

inline std::string copy(const std::string &To, const std::string &From,
                        int Size = 152) {
  return "call void @llvm.memcpy(ptr align 4 " + To + ", ptr align 4 " + From +
         ", i64 " + std::to_string(Size) + ", i1 false)\n";
}

/// `%i` is below 32 and known to be; `%any` is below 4, which is not known.
/// `%table` and `%count` point into `%q`. The body's `%v` is the result.
inline std::string kernel(const std::string &Body) {
  return R"(
    define ptx_kernel void @k(ptr byval(%P) align 8 %p, ptr byval(%P) align 8 %r, ptr %o, i64 %any) {
    entry:
      %q = alloca %P
      %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
      %wide = zext i32 %t to i64
      %i = and i64 %wide, 31
      %count = getelementptr inbounds i8, ptr %q, i64 16
      %table = getelementptr inbounds i8, ptr %q, i64 24
      )" +
         Body + R"(
      %mine = getelementptr i32, ptr %o, i64 %i
      store i32 %v, ptr %mine
      ret void
    }
    )";
}

inline const std::string CopyP = copy("%q", "%p");
inline const std::string ReadTable = R"(
  %e = getelementptr i32, ptr %table, i64 %i
  %v = load i32, ptr %e
  )";

} // namespace nvptxopt::test

#endif
