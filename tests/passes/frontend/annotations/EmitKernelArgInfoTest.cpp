#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;

namespace nvptxopt::test {
namespace {

/// "space|access|type|base type|qualifiers|name" for each kernel parameter.
std::vector<std::string> argInfoIn(const std::string &IR) {
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseAssemblyString(IR, Problem, Context);
  std::vector<std::string> Rows;
  for (const Function &F : *M)
    for (unsigned I = 0; F.hasKernelCallingConv() && I != F.arg_size(); ++I) {
      auto Item = [&](const std::string &List) -> const MDOperand & {
        return F.getMetadata("kernel_arg_" + List)->getOperand(I);
      };
      std::string Row = std::to_string(
          mdconst::extract<ConstantInt>(Item("addr_space"))->getZExtValue());
      for (const char *List :
           {"access_qual", "type", "base_type", "type_qual", "name"})
        Row += "|" + cast<MDString>(Item(List))->getString().str();
      Rows.push_back(Row);
    }
  return Rows;
}

std::string clang(const std::string &Source, Arguments Flags) {
  Flags.insert(Flags.end(),
               {"-nogpulib", "-g", "-S", "-emit-llvm", "-", "-o-"});
  ToolResult Result = runProgram(llvmTool("clang"), Flags, Source);
  EXPECT_EQ(Result.Status, 0) << Result.Messages;
  return Result.Output;
}

std::string withoutArgInfo(std::string IR) {
  Regex Attachments("( !kernel_arg_[a-z_]+ ![0-9]+)+");
  while (Attachments.match(IR))
    IR = Attachments.sub("", IR);
  return IR;
}

struct EmitKernelArgInfo : PassFixture {
  EmitKernelArgInfo() : PassFixture("emit-kernel-arg-info") {}
};

const char *const ManyTypes = R"(
typedef struct { float gain; } Params;
struct Raw { int x; };
union Either { int a; };
enum Mode { Fast };
typedef enum { Slow } Pace;
typedef unsigned int count;
typedef count amount;
typedef global float *floats;
typedef struct Raw Cooked;
typedef const int fixed;
typedef float4 colour;
typedef image2d_t picture;
typedef sampler_t filter;
kernel void scalars(unsigned a, amount b, const int c, short d, long e, char f,
                    unsigned short g, signed char h, uchar i, double j, fixed k) {}
kernel void records(struct Raw a, Cooked b, Params c, enum Mode d, Pace e,
                    global union Either *f, global Params *g) {}
kernel void pointers(global const volatile unsigned char *restrict a, floats b,
                     global fixed *c, global void *d, local signed char *e,
                     constant unsigned long *f, global half *g,
                     global float *const h, const floats i, restrict floats j,
                     global size_t *k, global const count *l, global bool *m,
                     global atomic_int *n, global const void *o) {}
kernel void nested(global int *global *a, global const unsigned *local *b,
                   global int (*c)[4], global floats *d,
                   global int *global *global *e) {}
kernel void vectors(uint2 a, uchar4 b, float3 c, global colour *d,
                    constant long16 *e) {}
kernel void objects(read_only image2d_t a, write_only image2d_array_t b,
                    read_write image1d_buffer_t c, sampler_t d, picture e,
                    filter f, queue_t g, read_only pipe count h) {}
kernel void nothing(void) {})";

TEST_F(EmitKernelArgInfo, EqualsClangWithFullDebugInfo) {
  for (const char *Level : {"-O0", "-O2"}) {
    std::string Expected =
        clang(ManyTypes, {"--target=nvptx64-nvidia-nvcl", "-xcl",
                          "-cl-std=CL2.0", "-cl-kernel-arg-info", Level});
    std::vector<std::string> Rows = argInfoIn(Expected);
    ASSERT_EQ(Rows.size(), 51U);
    EXPECT_THAT(argInfoIn(run(withoutArgInfo(Expected)).After),
                testing::ContainerEq(Rows))
        << Level;
    expectUntouched(Expected);
  }
}

TEST_F(EmitKernelArgInfo, DescribesCudaKernels) {
  std::string IR = clang(R"(
namespace geo { template <class T> struct Box { T low, high; }; }
using Index = unsigned long;
__attribute__((global)) void k(const float *__restrict__ in, geo::Box<int> box,
                               Index n, bool) {})",
                         {"-xcuda", "--cuda-device-only", "-nogpuinc",
                          "--cuda-path=none", "--cuda-feature=+ptx80"});
  EXPECT_THAT(argInfoIn(run(IR).After),
              ElementsAre("4|none|float*|float*|restrict const|in",
                          "0|none|geo::Box<int>|geo::Box<int>||box",
                          "0|none|Index|ulong||n", "0|none|bool|bool||arg3"));
}

TEST_F(EmitKernelArgInfo, UsesTheIrWithoutDebugInfo) {
  PassResult Result = run(R"(
%struct.Params.3 = type { float }
define ptx_kernel void @k(ptr addrspace(1) noalias readonly %in,
    ptr addrspace(3) %tile, ptr addrspace(4), ptr byval(%struct.Params.3) %p,
    i16 zeroext %u, <4 x float> %v, [2 x [3 x i64]] %a, {i32, i8} %s,
    ptr addrspace(1) %image, i64 %sampler) { ret void }
!nvvm.annotations = !{!0}
!0 = !{ptr @k, !"wroimage", i32 8, !"sampler", i32 9})");
  EXPECT_THAT(
      argInfoIn(Result.After),
      ElementsAre(
          "1|none|void*|void*|restrict|in", "3|none|void*|void*||tile",
          "2|none|void*|void*|const|arg2",
          "0|none|struct Params|struct Params||p", "0|none|ushort|ushort||u",
          "0|none|float4|float __attribute__((ext_vector_type(4)))||v",
          "0|none|long[2][3]|long[2][3]||a", "0|none|char[8]|char[8]||s",
          "1|write_only|image_t|image_t||image",
          "0|none|sampler_t|sampler_t||sampler"));
}

TEST_F(EmitKernelArgInfo, TrustsOnlyWholeVariablesWhenParametersAreSplit) {
  PassResult Result = run(R"(
define ptx_kernel void @k(ptr, i64, i32) !dbg !3 {
    #dbg_value(i64 %1, !7, !DIExpression(DW_OP_LLVM_fragment, 64, 64), !9)
    #dbg_value(i32 %2, !8, !DIExpression(), !9)
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.rs", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null, !5, !6})
!5 = !DICompositeType(tag: DW_TAG_structure_type, name: "&[f32]", size: 128)
!6 = !DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)
!7 = !DILocalVariable(name: "slice", arg: 1, scope: !3, type: !5)
!8 = !DILocalVariable(name: "count", arg: 2, scope: !3, type: !6)
!9 = !DILocation(line: 1, scope: !3))");
  EXPECT_THAT(argInfoIn(Result.After),
              ElementsAre("4|none|void*|void*||arg0", "0|none|long|long||arg1",
                          "0|none|u32|uint||count"));
}

TEST_F(EmitKernelArgInfo, KeepsWhatTheFrontendWrote) {
  PassResult Result = run(R"(
define void @k(ptr addrspace(1) %p) !kernel_arg_type !{!"mine*"}
    !kernel_arg_type_qual !{} { ret void }
!opencl.kernels = !{!0}
!0 = !{ptr @k, !{!"kernel_arg_type", !"old*"}, !{!"kernel_arg_name", !"data"}})");
  EXPECT_THAT(argInfoIn(Result.After), ElementsAre("1|none|mine*|void*||data"));
  EXPECT_THAT(Result.Messages,
              HasSubstr("!kernel_arg_type_qual does not have"));
}

TEST_F(EmitKernelArgInfo, LeavesDeviceFunctionsAlone) {
  expectUntouched("define void @f(i32 %x) { ret void }");
}

TEST_F(EmitKernelArgInfo, RunsOnlyWithItsFlag) {
  std::string IR = "define ptx_kernel void @k(float %gain) { ret void }";
  EXPECT_THAT(
      argInfoIn(compileIR(IR, {"-S", "-O3", "--kernel-arg-info"}).Output),
      ElementsAre("0|none|float|float||gain"));
  EXPECT_THAT(compileIR(IR, {"-S"}).Output,
              testing::Not(HasSubstr("kernel_arg")));
}

} // namespace
} // namespace nvptxopt::test
