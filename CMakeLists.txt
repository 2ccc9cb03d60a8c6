cmake_minimum_required(VERSION 3.20)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
endif()

# -O3 would only build slower: the time is spent in LLVM.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of a release")

project(nvptx-opt VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "LLVM IR from any GPU frontend in, optimised IR or PTX out")

option(NVPTX_OPT_TESTS "Build the tests (needs GoogleTest)" OFF)
option(NVPTX_OPT_PLUGIN "Build the plugin for opt and clang" ON)
option(NVPTX_OPT_STATIC "Link LLVM and Boost statically; OFF links faster" ON)
option(NVPTX_OPT_WERROR "Treat warnings as errors" OFF)
set(NVPTX_OPT_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ${NVPTX_OPT_PLUGIN})
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Assertions are on wherever tests or fuzzers run.
if(NVPTX_OPT_TESTS)
  add_compile_options(-UNDEBUG)
endif()

include(GNUInstallDirs)
include(scripts/cmake/Llvm.cmake)
include(scripts/cmake/Layer.cmake)

add_subdirectory(passes)
add_subdirectory(tool)
nvptx_list_layers()
include(scripts/cmake/Install.cmake)
if(NVPTX_OPT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
