find_package(GTest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS support/*.cpp *Test.cpp)
if(NOT NVPTX_OPT_PLUGIN)
  list(FILTER sources EXCLUDE REGEX PluginTest)
endif()
add_executable(nvptx-opt-tests ${sources} ../tool/SanitizerOptions.cpp)
add_dependencies(nvptx-opt-tests nvptx-opt nvptx-fuzz)
if(NVPTX_OPT_PLUGIN)
  add_dependencies(nvptx-opt-tests nvptx-opt-plugin)
endif()
add_test(NAME nvptx-opt-tests COMMAND nvptx-opt-tests)

nvptx_llvm_libraries(filecheck filecheck)
target_link_libraries(nvptx-opt-tests PRIVATE nvptx-fuzzing nvptx-process
  nvptx-c-interface ${filecheck}
  GTest::gmock GTest::gtest_main)
# Optimising the tests would take longer than running them.
target_compile_options(nvptx-opt-tests PRIVATE -O0)
target_precompile_headers(nvptx-opt-tests PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
set_property(SOURCE support/Paths.cpp PROPERTY COMPILE_DEFINITIONS
  BINARY_DIR="${PROJECT_BINARY_DIR}" SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  LLVM_TOOLS_DIR="${LLVM_TOOLS_BINARY_DIR}")
if(NVPTX_OPT_STATIC)
  set_property(SOURCE tool/driver/CompileTest.cpp PROPERTY COMPILE_DEFINITIONS STATIC_LLVM)
endif()
