#include "tests/support/Executor.h"

using namespace nvptxopt::test;

/// `main` passes each struct between two ints, from a local and from a global.
static std::string programFor(const std::string &Struct,
                              const std::string &Value) {
  return "#include <stdarg.h>\ntypedef " + Struct + " S;\nS global = " + Value +
         R"(;
    __attribute__((noinline)) int wrong(int n, ...) {
      va_list list;
      va_start(list, n);
      int first = va_arg(list, int);
      S s = va_arg(list, S);
      return first != 1 || s.a != global.a || s.b != global.b || va_arg(list, int) != 9;
    }
    int main(void) {
      S local = )" +
         Value + R"(;
      return wrong(0, 1, local, 9) || wrong(0, 1, global, 9);
    })";
}

static std::string irFor(const std::string &Program, Arguments Flags) {
  Flags.insert(Flags.end(),
               {"--target=nvptx64-nvidia-cuda", "-march=sm_90", "-nogpulib",
                "-w", "-xc", "-", "-emit-llvm", "-S", "-o", "-"});
  return runProgram(llvmTool("clang"), Flags, Program).Output;
}

static const char *const OverAligned =
    "struct __attribute__((aligned(32))) { double a, b; }";

TEST(VariadicStructs, ArriveWhole) {
  for (const char *Struct :
       {"struct { char a; double b; }", "struct { double a; char b; }",
        "struct { int a, b; }", OverAligned,
        "struct __attribute__((packed)) { char a; long b; }",
        "struct __attribute__((aligned(8))) { float a, b; }"}) {
    std::string Program = programFor(Struct, "{2, 3}");
    EXPECT_EQ(statusOfPtxMain(ptxFor(irFor(Program, {"-O0"}))), 0) << Struct;
    EXPECT_EQ(statusOfPtxMain(ptxFor(
                  irFor(Program, {"-O2", "-Xclang", "-disable-llvm-passes"}),
                  {"-O3"})),
              0)
        << Struct;
  }
}

TEST(VariadicStructs, InOptimisedIrAreRightOrRefused) {
  for (const char *Struct : {"struct { int a, b; }", OverAligned})
    EXPECT_EQ(
        statusOfPtxMain(ptxFor(irFor(programFor(Struct, "{2, 3}"), {"-O2"}))),
        0)
        << Struct;
  ToolResult Unclear = compileIR(
      irFor(programFor("struct { char a; double b; }", "{2, 3}"), {"-O2"}),
      {"--emit=ptx"});
  EXPECT_EQ(Unclear.Status, 1);
  EXPECT_THAT(Unclear.Messages, testing::HasSubstr("split a struct"));
}
