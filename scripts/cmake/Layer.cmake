# Compiler settings shared by all targets, and nvptx_layer().

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
    CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
    CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
  $<$<BOOL:${NVPTX_OPT_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC 12 raises these falsely, inside std::string and LLVM's containers.
  add_compile_options(-Wno-array-bounds -Wno-restrict -Wno-uninitialized
    -Wno-maybe-uninitialized)
else()
  # ccache may return a precompiled header that is older than a system header.
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()
if(NVPTX_OPT_SANITIZE)
  add_compile_options(-fsanitize=${NVPTX_OPT_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${NVPTX_OPT_SANITIZE})
endif()

# lld links the static LLVM several times faster.
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld HAVE_LLD)
add_link_options($<$<BOOL:${HAVE_LLD}>:-fuse-ld=lld>)

# Parsing these is most of the time that a source file takes to compile.
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
add_library(nvptx-headers OBJECT ${PROJECT_BINARY_DIR}/Empty.cpp)
target_precompile_headers(nvptx-headers PRIVATE
  <llvm/ADT/MapVector.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h>
  <llvm/ADT/StringSet.h> <llvm/Analysis/ValueTracking.h> <llvm/IR/DebugInfo.h>
  <llvm/IR/DiagnosticInfo.h> <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h>
  <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/IntrinsicsNVPTX.h>
  <llvm/IR/Module.h> <llvm/IR/PassManager.h> <llvm/Support/FileSystem.h>
  <llvm/Support/MemoryBuffer.h>)

# nvptx_layer(<name> SOURCES <glob>... [USES <target>...] [LLVM <component>...])
# A static library of the files that match, below the current folder.
function(nvptx_layer name)
  cmake_parse_arguments(layer "" "" "SOURCES;USES;LLVM" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${layer_SOURCES})
  nvptx_llvm_libraries(llvm_libraries ${layer_LLVM})
  add_library(${name} STATIC ${sources})
  target_precompile_headers(${name} REUSE_FROM nvptx-headers)
  target_link_libraries(${name} PUBLIC ${layer_USES} ${llvm_libraries})
  set_property(GLOBAL APPEND PROPERTY NVPTX_LAYERS ${name})
endfunction()

# Sets `result` to `layer` and all the layers that it uses, directly or not.
function(nvptx_layers_below layer result)
  set(found ${layer})
  get_target_property(used ${layer} LINK_LIBRARIES)
  list(FILTER used INCLUDE REGEX "^nvptx-")
  foreach(each ${used})
    nvptx_layers_below(${each} below)
    list(APPEND found ${below})
  endforeach()
  list(REMOVE_DUPLICATES found)
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Writes layers.txt, from which scripts/check_layers.py checks the includes.
function(nvptx_list_layers)
  get_property(layers GLOBAL PROPERTY NVPTX_LAYERS)
  foreach(layer ${layers})
    get_target_property(folders ${layer} SOURCES)
    list(TRANSFORM folders REPLACE "/[^/]*$" "")
    list(REMOVE_DUPLICATES folders)
    nvptx_layers_below(${layer} below)
    string(APPEND text "${layer}\t${folders}\t${below}\n")
  endforeach()
  file(WRITE ${PROJECT_BINARY_DIR}/layers.txt "${text}")
endfunction()
