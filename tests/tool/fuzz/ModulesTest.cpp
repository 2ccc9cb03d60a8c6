#include "tool/fuzz/harness/Modules.h"

#include "gmock/gmock.h"

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

namespace {

TEST(Modules, EachGetsWhatItUses) {
  auto Parts = llvm::cantFail(nvptxopt::fuzz::splitModules(R"(
    @count = internal addrspace(1) global i32 0
    define linkonce_odr void @both() {
      store i32 1, ptr addrspace(1) @count
      ret void
    }
    define weak void @overridden() "oracle.module"="second" {
      call void @both()
      ret void
    }
    define ptx_kernel void @k() {
      call void @both()
      call void @overridden()
      ret void
    })"));
  auto Common = AllOf(HasSubstr("@count = linkonce_odr"),
                      HasSubstr("define linkonce_odr void @both"));
  EXPECT_THAT(
      Parts,
      ElementsAre(AllOf(Common, HasSubstr("define weak void @overridden"),
                        HasSubstr("llvm.trap")),
                  AllOf(Common, HasSubstr("define void @overridden"),
                        Not(HasSubstr("@k")))));
}

} // namespace
