option(NVPTX_OPT_FUZZERS "Build the libFuzzer targets (needs clang)" OFF)

find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context)

nvptx_layer(nvptx-machine SOURCES machine/*.cpp USES Boost::context LLVM support)
nvptx_layer(nvptx-executor SOURCES executor/*.cpp USES nvptx-machine nvptx-ptx)
nvptx_layer(nvptx-oracle SOURCES oracle/*.cpp USES nvptx-machine nvptx-nvvm
  LLVM irreader native nvptxcodegen nvptxdesc nvptxinfo orcjit passes)
nvptx_layer(nvptx-fuzzing SOURCES generator/*.cpp harness/*.cpp
  USES nvptx-executor nvptx-oracle nvptx-cli)
set_source_files_properties(harness/Findings.cpp PROPERTIES COMPILE_DEFINITIONS
  "LLVM_REDUCE=\"${LLVM_TOOLS_BINARY_DIR}/llvm-reduce\"")

add_executable(nvptx-fuzz main.cpp ../SanitizerOptions.cpp)
target_link_libraries(nvptx-fuzz PRIVATE nvptx-fuzzing)

if(NVPTX_OPT_FUZZERS)
  nvptx_llvm_libraries(mutators fuzzmutate)
  foreach(kind Generator Module Text)
    string(TOLOWER nvptx-${kind}-fuzzer name)
    add_executable(${name} targets/${kind}Fuzzer.cpp ../SanitizerOptions.cpp)
    target_link_libraries(${name} PRIVATE nvptx-fuzzing ${mutators})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
