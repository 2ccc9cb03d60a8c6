# The device run time, compiled to bitcode and embedded in nvptx-link.
set(runtime_source ${CMAKE_CURRENT_SOURCE_DIR}/Runtime.c)
set(embed_script ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake)
add_custom_command(OUTPUT RuntimeBitcode.cpp
  COMMAND ${NVPTX_OPT_CLANG} --target=nvptx64-nvidia-cuda -march=sm_35
          -nogpulib -std=c11 -ffreestanding -ffp-contract=off -O2
          -fno-unroll-loops -fno-vectorize -fno-slp-vectorize
          -fno-strict-aliasing -Wall -Wextra -emit-llvm -c ${runtime_source}
          -o Runtime.bc
  COMMAND ${CMAKE_COMMAND} -DINPUT=Runtime.bc -DOUTPUT=RuntimeBitcode.cpp
          -P ${embed_script}
  DEPENDS ${runtime_source} ${embed_script} Complex.inc
  BYPRODUCTS Runtime.bc
  VERBATIM)
add_library(nvptx-runtime STATIC ${CMAKE_CURRENT_BINARY_DIR}/RuntimeBitcode.cpp)
