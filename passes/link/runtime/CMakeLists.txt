# The device run time and OpenCL's built-ins, compiled to bitcode and embedded
# in nvptx-link.
add_library(nvptx-runtime STATIC)

# Defines the C++ function that returns the bitcode of SOURCE.
function(embed_bitcode function)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCE;HEADER" "FLAGS;INCLUDES")
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${arg_SOURCE})
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake)
  add_custom_command(OUTPUT ${function}.cpp
    COMMAND ${NVPTX_OPT_CLANG} ${arg_FLAGS} -nogpulib -ffp-contract=off -O2
            -fno-unroll-loops -fno-vectorize -fno-slp-vectorize
            -fno-strict-aliasing -Wall -Wextra -emit-llvm -c ${source}
            -o ${function}.bc
    COMMAND ${CMAKE_COMMAND} -DINPUT=${function}.bc -DOUTPUT=${function}.cpp
            -DHEADER=${arg_HEADER} -DFUNCTION=${function} -P ${script}
    DEPENDS ${source} ${script} ${arg_INCLUDES}
    BYPRODUCTS ${function}.bc
    VERBATIM)
  target_sources(nvptx-runtime PRIVATE
    ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
endfunction()

set(c_flags --target=nvptx64-nvidia-cuda -march=sm_35 -std=c11 -ffreestanding)
embed_bitcode(runtimeBitcode SOURCE Runtime.c HEADER passes/link/Runtime.h
  FLAGS ${c_flags} INCLUDES Complex.inc)

set(opencl_header passes/link/runtime/opencl/Bitcode.h)
embed_bitcode(openClLaunchBitcode SOURCE opencl/Launch.c
  HEADER ${opencl_header} FLAGS ${c_flags})
# The GPU and PTX version only unlock clang's built-ins; linking drops them.
# Images.cl says why its IR cannot be verified before it is read back.
foreach(part Atomics Groups Half Images Math)
  embed_bitcode(openCl${part}Bitcode SOURCE opencl/${part}.cl
    HEADER ${opencl_header} INCLUDES opencl/Overloads.inc
    FLAGS --target=nvptx64-nvidia-nvcl -march=sm_70 -cl-std=CL2.0
          -Xclang -target-feature -Xclang +ptx63 -Xclang -cl-ext=+all
          -cl-no-stdinc -fno-verify-intermediate-code)
endforeach()
