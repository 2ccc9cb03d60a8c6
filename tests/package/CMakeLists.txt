# An outside project, which scripts/check_package.sh builds against the package.
cmake_minimum_required(VERSION 3.20)
project(frontend C CXX)

find_package(nvptx-opt REQUIRED COMPONENTS library)

add_executable(frontend Frontend.cpp)
target_link_libraries(frontend PRIVATE nvptx-opt::library)

add_executable(jit Jit.c)
target_link_libraries(jit PRIVATE nvptx-opt::nvvm)

add_custom_command(OUTPUT kernel.ptx
  COMMAND nvptx-opt::nvptx-opt ${KERNEL} -O3 -o kernel.ptx --depfile kernel.d
  DEPFILE kernel.d
  VERBATIM)
add_custom_target(kernels ALL DEPENDS kernel.ptx)
