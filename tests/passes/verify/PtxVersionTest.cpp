#include "tests/passes/verify/Modules.h"
#include "tests/support/Tool.h"

using testing::HasSubstr;

namespace nvptxopt::test {
namespace {

struct Case {
  std::string Name, Cpu, IR, Version;
  /// The version before, which stock llc or ptxas must refuse; empty where the
  /// CPU's first version is enough, or an older one is only slower.
  std::string TooOld;
};

void PrintTo(const Case &Each, std::ostream *Out) { *Out << Each.Name; }

struct PtxVersion : testing::TestWithParam<Case> {};

TEST_P(PtxVersion, IsEnoughAndNoNewerThanNeeded) {
  const Case &Each = GetParam();
  std::string Ptx = ptxFor(Each.IR, {"-mcpu=" + Each.Cpu});
  EXPECT_THAT(Ptx, HasSubstr(".version " + Each.Version + "\n"));
  REQUIRE_CUDA_TOOLKIT();
  EXPECT_TRUE(assembles(Ptx));
  if (Each.TooOld.empty())
    return;
  ToolResult Older =
      runProgram(llvmTool("llc"),
                 {"-mtriple=nvptx64-nvidia-cuda", "-mcpu=" + Each.Cpu,
                  "-mattr=+ptx" + Each.TooOld, "-disable-symbolication"},
                 Each.IR);
  EXPECT_TRUE(Older.Status != 0 || !assembles(Older.Output));
}

std::string byValue(const std::string &Param, const std::string &Body) {
  return "define ptx_kernel void @k(ptr %p, ptr byval(" + Param + " %s) {\n" +
         Body + "\nret void }";
}

std::string described(const std::string &Kind) {
  return R"(
    define ptx_kernel void @k(ptr %p, i32 %x) !dbg !3 {
        #dbg_value(i32 3, !4, !DIExpression(), !5)
      store volatile i32 1, ptr %p, !dbg !5
        #dbg_value(i32 4, !4, !DIExpression(), !5)
      store volatile i32 %x, ptr %p, !dbg !5
      ret void, !dbg !5
    }
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2}
    !1 = !DIFile(filename: "k.c", directory: ".")
    !2 = !{i32 2, !"Debug Info Version", i32 3}
    !3 = distinct !DISubprogram(name: "k", file: !1, unit: !0, type: !6)
    !4 = !DILocalVariable(name: "step", scope: !3, type: !7)
    !5 = !DILocation(line: 2, scope: !3)
    !6 = !DISubroutineType(types: !{})
    !7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
    !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: )" +
         Kind + ")";
}

std::string holding(const std::string &Value) {
  return kernelWith("", "@a = addrspace(1) global i32 0\n"
                        "@g = addrspace(1) global " +
                            Value);
}

const char *const GridConstant = "i32) align 4 \"nvvm.grid_constant\"";
const char *const Escape = "store ptr %s, ptr %p\n";

std::vector<Case> cases() {
  std::string ToFp8 = computing(
      "float", "call i16 @llvm.nvvm.ff.to.e4m3x2.rn(float %a, float %b)",
      "i16");
  return {
      {"Nothing", "sm_75", kernelWith(""), "6.3", ""},
      {"Intrinsic", "sm_90",
       kernelWith("call {i32, i1} @llvm.nvvm.elect.sync(i32 -1)"), "8.0", "78"},
      {"UnusedDeclaration", "sm_90",
       kernelWith("", "declare {i32, i1} @llvm.nvvm.elect.sync(i32)"), "7.8",
       ""},
      {"LaterOnAnOlderCpu", "sm_89", ToFp8, "8.1", "80"},
      {"SoonerOnANewerCpu", "sm_90", ToFp8, "7.8", ""},
      {"PtxasIsStricterThanLlvm", "sm_90",
       kernelWith("call void @llvm.nvvm.cp.async.bulk.tensor.reduce.add.tile.1d"
                  "(ptr addrspace(3) null, ptr %p, i32 %x, i64 0, i1 0)"),
       "8.0", "78"},
      {"Overload", "sm_75",
       computing("half", "call half @llvm.nvvm.ex2.approx(half %a)"), "7.0",
       "65"},
      {"FastTanh", "sm_75",
       computing("float", "call afn float @llvm.tanh(float %a)"), "7.0", "65"},
      {"Bfloat", "sm_80", computing("bfloat", "fdiv bfloat %a, %b"), "7.0", ""},
      {"WideAtomic", "sm_90",
       computing("i128", "atomicrmw xchg ptr %p, i128 %b monotonic"), "8.4",
       "83"},
      {"WideDeviceAtomic", "sm_90",
       computing(
           "i128",
           "atomicrmw xchg ptr %p, i128 %b syncscope(\"device\") monotonic"),
       "8.3", "82"},
      {"Fence", "sm_90", kernelWith("fence acquire"), "7.8", ""},
      {"DynamicAlloca", "sm_80",
       kernelWith("%a = alloca i8, i32 %x\nstore ptr %a, ptr %p"), "7.3", "72"},
      {"LargeParameters", "sm_80", byValue("[4345 x i8])", ""), "8.1", "80"},
      {"SmallerParameters", "sm_80", byValue("[4344 x i8])", ""), "7.0", ""},
      {"PackedAddress", "sm_75",
       holding("<{i8, ptr addrspace(1)}> <{i8 1, ptr addrspace(1) @a}>"), "7.1",
       "70"},
      {"AlignedAddress", "sm_75",
       holding("{i8, ptr addrspace(1)} {i8 1, ptr addrspace(1) @a}"), "6.3",
       ""},
      {"Alias", "sm_70",
       kernelWith("", "@a = alias void(), ptr @f\n"
                      "define void @f() { ret void }"),
       "6.3", "62"},
      {"Variables", "sm_75", described("FullDebug"), "7.5", "74"},
      {"LineTables", "sm_75", described("LineTablesOnly"), "6.3", ""},
      {"GridConstantEscapes", "sm_80", byValue(GridConstant, Escape), "7.7",
       ""},
      {"GridConstantIsRead", "sm_80",
       byValue(GridConstant, "%v = load i32, ptr %s\nstore i32 %v, ptr %p"),
       "7.0", ""},
      {"WithdrawnBeatsOptional", "sm_75",
       byValue(GridConstant,
               std::string(Escape) +
                   "call i32 @llvm.nvvm.shfl.down.i32(i32 0, i32 1, i32 31)"),
       "6.3", ""},
      {"AssemblyText", "sm_80",
       computing("i32", "call i32 asm \"ld.global.L1::evict_last.b32 $0, "
                        "[$1];\", \"=r,l\"(ptr %q)"),
       "7.4", "73"},
      {"AssemblyModifiersInAnyOrder", "sm_90",
       kernelWith(
           R"(call void asm sideeffect "red.global.v2.f32.add [$0], {$1, $1};", "l,f"(ptr %p, float 1.0))"),
       "8.1", "80"},
      {"AssemblyModifiersOfTwoStatements", "sm_90",
       kernelWith(
           R"(call void asm sideeffect "st.v2.f32 [$0], {$1, $1}; red.add.f32 [$0], $1;", "l,f"(ptr %p, float 1.0))"),
       "7.8", ""},
      {"AssemblyOnAnOlderCpu", "sm_75",
       computing(
           "float",
           R"(call i16 asm "cvt.rn.satfinite.f16.f32 $0, $1;", "=h,f"(float %a))",
           "i16"),
       "8.1", "80"},
      {"AssemblyWithThreeValues", "sm_100",
       computing(
           "float",
           R"(call float asm "max.f32 $0, $1, $1, $1;", "=f,f"(float %a))"),
       "8.8", "87"},
      {"AssemblyWithTwoValues", "sm_100",
       computing("float",
                 R"(call float asm "max.f32 $0, $1, $1;", "=f,f"(float %a))"),
       "8.6", ""},
      {"AssemblyOperand", "sm_80",
       computing("i128", "call i128 asm \"\", \"=q,0\"(i128 %b)"), "8.3", "82"},
  };
}

INSTANTIATE_TEST_SUITE_P(Features, PtxVersion, testing::ValuesIn(cases()),
                         testing::PrintToStringParamName());

TEST(PtxVersionChoice, SparesAGridConstantItsCopy) {
  std::string Ptx = ptxFor(byValue(GridConstant, Escape), {"-mcpu=sm_75"});
  EXPECT_THAT(Ptx, HasSubstr("cvta.param"));
  EXPECT_THAT(Ptx, testing::Not(HasSubstr("__local_depot")));
}

TEST(PtxVersionChoice, RefusesLocationListsUnderAnOldFixedVersion) {
  ToolResult Result = compileIR(described("FullDebug"), {"-mattr=+ptx74"});
  EXPECT_NE(Result.Status, 0);
  EXPECT_THAT(Result.Messages, HasSubstr("for variables needs PTX 7.5"));
}

TEST(PtxVersionChoice, HonoursTheModule) {
  EXPECT_THAT(ptxFor(R"(define ptx_kernel void @k() "target-cpu"="sm_80"
                            "target-features"="+ptx85" { ret void })"),
              HasSubstr(".version 8.5"));
}

} // namespace
} // namespace nvptxopt::test
