# An ordinary CUDA project, which WrapTest.cpp builds through nvptx-opt.
cmake_minimum_required(VERSION 3.20)
project(app CUDA)

add_executable(app App.cu)
# The test looks for the PTX in the executable.
target_compile_options(app PRIVATE "SHELL:-Xcuda-fatbinary --compress=false")
