#include "tests/support/Oracle.h"
#include "tests/support/PassFixture.h"

#include <cmath>

using namespace testing;

namespace nvptxopt::test {
namespace {

struct NumbaAtomics : PassFixture {
  NumbaAtomics() : PassFixture("upgrade-nvvm-dialect") {}

  static std::string kernel(const std::string &Name, const std::string &Type) {
    std::string Callee = Type + " @___numba_atomic_" + Name;
    return "declare " + Callee + "(ptr, " + Type + ")\n" +
           "define ptx_kernel void @k(ptr %p, ptr %operand) {\n%x = load " +
           Type + ", ptr %operand\n%old = call " + Callee + "(ptr %p, " + Type +
           " %x)\nret void }";
  }

  template <typename T> T stored(const std::string &Name, T Old, T Operand) {
    std::string After =
        run(kernel(Name, std::is_same_v<T, float> ? "float" : "i64")).After;
    return runKernel(After, {.Buffers = {{0, bytesOf<T>({Old})},
                                         {1, bytesOf<T>({Operand})}}})
        .template buffer<T>(0, 1)
        .at(0);
  }
};

TEST_F(NumbaAtomics, Arithmetic) {
  EXPECT_EQ(stored("float_sub", 5.0F, 2.0F), 3);
  EXPECT_EQ(stored<uint64_t>("u64_inc", 6, 7), 7U);
  EXPECT_EQ(stored<uint64_t>("u64_inc", 7, 7), 0U);
  EXPECT_EQ(stored<uint64_t>("u64_dec", 0, 7), 7U);
}

TEST_F(NumbaAtomics, OnlyNanmaxAndNanminReplaceANan) {
  for (auto [Name, Winner] : {std::pair("max", 2.0F), {"min", 1.0F}}) {
    std::string Plain = std::string("float_") + Name,
                Nan = std::string("float_nan") + Name;
    for (const std::string &Either : {Plain, Nan}) {
      EXPECT_EQ(stored(Either, 1.0F, 2.0F), Winner);
      EXPECT_EQ(stored(Either, 1.0F, NAN), 1);
    }
    EXPECT_THAT(stored(Plain, NAN, 1.0F), IsNan());
    EXPECT_EQ(stored(Nan, NAN, 1.0F), 1);
  }
}

TEST_F(NumbaAtomics, NotAnotherNameOrType) {
  expectUntouched(kernel("float_mul", "float"));
  expectUntouched(kernel("float_max", "double"));
}

} // namespace
} // namespace nvptxopt::test
